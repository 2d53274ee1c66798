/* The states of a lazy DFA that are known, and the loop over them. matcher.py defines the
 * behaviour, and is called for any match that meets another state.
 *
 * No Python code runs during a match here, so a table cannot change under one.
 */
#ifndef LEXGEN_LAZY_H
#define LEXGEN_LAZY_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdint.h>
#include <structmember.h>

#if PY_VERSION_HEX < 0x030D0000 /* These locks matter only where there is no GIL. */
#define Py_BEGIN_CRITICAL_SECTION(object) {
#define Py_END_CRITICAL_SECTION() }
#endif

enum { STRIDE = 64, MAX_NESTING = 250 };
enum { NUMBER_BITS = 24, MAX_NUMBER = 1 << NUMBER_BITS }; /* Of states, entries and rules. */
enum { FAILED = -1, FOUND, UNKNOWN };
enum { TAKE, SKIP, ASK }; /* The roles of rules, as in regexes.py. */

typedef struct {
    int32_t next, accept;
} Cell;

/* The cells are by symbol. In a lookaround they are its branches, and `entry` is not -1. */
typedef struct {
    int32_t entry, behind, count;
    Cell cells[];
} Row;

/* Owns its rows. One that is NULL or past the end is not known. */
typedef struct {
    Row **rows;
    Py_ssize_t size;
} Rows;

typedef struct {
    PyObject_HEAD
    int32_t *bounds, *owners; /* As in `Symbols`. */
    Py_ssize_t ranges;
    int32_t width, latin[256];
    Rows states, starts;
    uint64_t generation; /* Counts the times that the states were dropped. */
} Table;

typedef struct {
    PyObject_HEAD
    Table *table;
    PyObject *roles, *text, *fallback, *ask;
    PyObject *memo; /* From an offset and a state to an end and a rule, each pair as one number. */
    uint64_t generation;
    const void *data;
    int kind;
    Py_ssize_t stop, steps;
} Matcher;

typedef struct {
    int32_t rule;
    Py_ssize_t end;
} Match;

static inline int role_of(const Matcher *m, int32_t rule)
{
    return rule < PyBytes_GET_SIZE(m->roles) ? PyBytes_AS_STRING(m->roles)[rule] : TAKE;
}

/* loop.c */
int32_t search_symbol(const Table *table, Py_UCS4 character);
int next_unskipped(Matcher *m, int32_t mode, Py_ssize_t *at, Match *found);

/* matcher.c */
extern PyTypeObject matcher_type;
PyObject *table_matcher(PyObject *self, PyObject *arguments);

/* table.c */
extern PyTypeObject table_type;

#endif
