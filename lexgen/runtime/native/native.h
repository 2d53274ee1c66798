/* What each file offers the others. Unless it says otherwise, a function that returns an object
 * returns a new reference, and one that fails returns NULL or -1 with an exception set. */
#ifndef LEXGEN_NATIVE_H
#define LEXGEN_NATIVE_H

#include "direct.h"

/* module.c compiles all files as one unit. On its own, as in an editor, each is valid too. */
#ifdef ONE_UNIT
#define INTERNAL static
#else
#define INTERNAL
#endif

static inline PyObject *new_reference(void *object)
{
    Py_INCREF((PyObject *)object);
    return object;
}

/* objects.c */
INTERNAL void free_instance(void *object);
INTERNAL PyObject *refuse_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords);
INTERNAL int view_text(PyObject *object, Text *text); /* The view borrows from the object. */
INTERNAL PyObject *take_exception(void); /* It is then no longer set. None if none was. */
INTERNAL void *allocate(size_t count, size_t size);
INTERNAL int fits_loop(const Loop *loop, PyObject *source);

/* runs.c */
INTERNAL void describe_run(Run *run, uint8_t loops[256]);

/* tables.c */
INTERNAL int below(PyObject *number, Py_ssize_t bound);
INTERNAL int link_tables(Loop *loop, const Tables *t);
INTERNAL void free_tables(Loop *loop);
INTERNAL int by_accept(const void *one, const void *other);

/* match.c and scan.c set no exception, unless a signal's handler does. */
INTERNAL int run_dfa(Matcher *m, int entry, Py_ssize_t at, int depth, Match *found);
INTERNAL int longest_match(Matcher *m, int entry, Py_ssize_t at, Match *found);
INTERNAL int find(Scan *s, Columns out, int capacity);

/* block.c */
INTERNAL PyObject *new_block_type(void);
INTERNAL int is_block(PyObject *object);
INTERNAL int check_place(Py_ssize_t number);
INTERNAL PyObject *locate(Block *block, Py_ssize_t at, int wants_line);

/* token.c */
INTERNAL PyObject *new_token_type(PyObject *base);
INTERNAL int is_token(PyObject *object);
INTERNAL void note_assignment(Token *token);

/* columns.c */
INTERNAL int fill(Scan *s, PyObject *arguments);

/* state.c */
INTERNAL int load_state(Cursor *c, Py_ssize_t position, PyObject *state);
INTERNAL int save_state(Cursor *c);
INTERNAL PyObject *loop_link_state(PyObject *self, PyObject *arguments);

/* cursor.c */
INTERNAL PyObject *new_cursor_type(void);
INTERNAL PyObject *matcher_cursor(PyObject *self, PyObject *arguments);
INTERNAL int is_cursor(PyObject *object);
INTERNAL PyObject *token_after(Cursor *c, const Place *place);

/* place.c */
INTERNAL PyObject *new_place_type(void);
INTERNAL int is_place(PyObject *object);

/* lookahead.c */
INTERNAL PyObject *new_lookahead_type(void);

/* matcher.c */
INTERNAL PyObject *new_matcher_type(void);
INTERNAL PyObject *loop_matcher(PyObject *self, PyObject *block);

/* whole.c */
INTERNAL PyObject *loop_whole_rule(PyObject *self, PyObject *source);
INTERNAL PyObject *loop_accepts(PyObject *self, PyObject *source);
INTERNAL PyObject *loop_recognize_texts(PyObject *self, PyObject *arguments);

/* capture_tables.c */
INTERNAL PyObject *loop_link_captures(PyObject *self, PyObject *arguments);
INTERNAL void free_captures(Captures *captures);

/* captures.c */
INTERNAL PyObject *loop_groupdict(PyObject *self, PyObject *const *arguments, Py_ssize_t count);
INTERNAL PyObject *loop_spans(PyObject *self, PyObject *const *arguments, Py_ssize_t count);

/* arrow.c */
INTERNAL PyObject *loop_recognize_column(PyObject *self, PyObject *arguments);

/* loop.c */
INTERNAL PyObject *new_loop_type(PyObject *module);

#endif
