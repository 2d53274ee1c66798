/* The types that the other files share. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdint.h>
#include <structmember.h>

#if defined(__GNUC__)
#define SPECIALISED static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#else
#define SPECIALISED static inline
#define LIKELY(condition) (condition)
#endif

#if PY_VERSION_HEX < 0x030D0000 /* These locks matter only where there is no GIL. */
#define Py_BEGIN_CRITICAL_SECTION(object) {
#define Py_END_CRITICAL_SECTION() }
#endif

#define AS_NAME(name) #name,
#define AS_NUMBER_FIELD(name) Py_ssize_t name;
#define AS_ACTION(name) DO_##name,
#define AS_LEXER_FIELD(name) LEXER_##name,
#define HAS(rule, action) ((rule)->actions >> DO_##action & 1)

enum { ACTIONS(AS_ACTION) DO_unknown };
enum { LEXER_FIELDS(AS_LEXER_FIELD) LEXER_FIELD_COUNT };
enum { SLOW_STATE = 1, CHANGES = 4, RANGES = 4 };
/* A scan's situation is 1 if it keeps skipped tokens, plus AT_LINE_START; or it is AFTER_MORE. */
enum { AT_LINE_START = 2, AFTER_MORE = 4, SITUATIONS, NOT_PLAIN = 2 };

typedef struct {
    int kind;
    unsigned actions; /* A bit for each. */
    int changes;      /* How many of them change the mode: */
    struct { int action, mode; } change[CHANGES];
} Rule;

/* The characters on which a state loops. The ranges hold most of them, for vector instructions. */
typedef struct {
    uint8_t low[RANGES][16], span[RANGES][16];
} Run;

typedef struct {
    int entry, behind, count;
    struct { int32_t accept, state; } *targets; /* Sorted. */
} Lookaround;

/* A state. */
typedef struct Row {
    int32_t kind;
    uint8_t yields[SITUATIONS]; /* How many tokens a match that ends here makes, or NOT_PLAIN. */
    Run *run;
    int32_t state, accept;
    int32_t final, valid; /* The rule for a whole text that ends here, and whether it is no error. */
    int32_t *accept_by_next;
    Lookaround *lookaround;
    const struct Row *next[]; /* By code. NULL is the dead state. */
} Row;

typedef struct {
    PyObject *loop_type, *block_type, *matcher_type, *cursor_type;
    PyObject *lexer_fields[LEXER_FIELD_COUNT];
} ModuleState;

/* The tables of one generated module. */
typedef struct {
    PyObject_HEAD
    ModuleState *module;
    int binary, end_code, modes, entries, states, rule_count;
    int looks_behind;             /* Whether the code before a token ever chooses its first row. */
    int indent_kind, error_kind;  /* DEDENT follows INDENT. With no indentation, that is -1. */
    uint16_t *codes;              /* By character up to `last`, whose code all later ones share. */
    Py_UCS4 last;
    char *rows;
    Py_ssize_t row_size;
    const Row **starts; /* By entry and the code before. */
    const Row *whole_start;
    Rule *rules;
    PyObject *kinds, *token_type;
} Loop;

typedef struct {
    const void *data;
    Py_ssize_t size;
    int width; /* Bytes for each character. */
} Text;

/* A stretch of the input and its place there. It holds an exact str or bytes, so is in no cycle. */
typedef struct {
    PyObject_HEAD
    PyObject *source;
    Text text;
    Py_ssize_t base, line, column;
    Py_ssize_t *line_starts, lines, recent; /* Found when someone asks. */
    PyObject *recent_line;
} Block;

typedef struct {
    Py_ssize_t end, stop; /* Of the match; and where the attempt died, */
    int32_t rule, state;  /* and in which state. */
} Match;

typedef struct {
    uint64_t key; /* An offset and a state; 0 where the slot is free. */
    Match match;
} MemoEntry;

/* The matches in one block. Offsets count from its start. */
typedef struct {
    PyObject_HEAD
    Loop *loop;
    Block *block;
    Py_ssize_t stop; /* What lies here and beyond is not known, */
    int final;       /* unless the input ends here. */
    MemoEntry *memo;
    size_t memo_size, memo_used;
    Py_ssize_t memo_end; /* Before this offset, no attempt may pass over the memo. */
    uint64_t *passed;    /* The keys of the attempts under way. */
    size_t passed_size, passed_used;
    unsigned ticks;          /* Counts up to the next look at the signals. */
    int interrupted;         /* Whether a signal's handler has raised. */
    PyThreadState *released; /* While the GIL is. */
    Py_ssize_t steps; /* How many characters have been read, for tests of linear time. */
} Matcher;

static PyObject *new_reference(void *object)
{
    Py_INCREF((PyObject *)object);
    return object;
}

static void free_instance(void *object)
{
    PyTypeObject *type = Py_TYPE((PyObject *)object);
    type->tp_free(object);
    Py_DECREF(type);
}

static PyObject *refuse_new(PyTypeObject *type, PyObject *Py_UNUSED(a), PyObject *Py_UNUSED(k))
{
    return PyErr_Format(PyExc_TypeError, "cannot create '%s' instances", type->tp_name);
}

static int view_text(PyObject *object, Text *text)
{
    if (PyBytes_Check(object)) {
        *text = (Text){PyBytes_AS_STRING(object), PyBytes_GET_SIZE(object), 1};
        return 0;
    }
    if (PyUnicode_GetLength(object) < 0) return -1; /* This also makes an old string ready. */
    *text = (Text){PyUnicode_DATA(object), PyUnicode_GET_LENGTH(object), PyUnicode_KIND(object)};
    return 0;
}

static inline Row *row_of(const Loop *loop, int state)
{
    return (Row *)(loop->rows + state * loop->row_size);
}

SPECIALISED int code_at(const Loop *loop, const void *data, int width, Py_ssize_t at)
{
    Py_UCS4 character = PyUnicode_READ(width, data, at);
    return loop->codes[width == 1 || character < loop->last ? character : loop->last];
}

SPECIALISED const Row *first_row(const Loop *loop, const void *data, int width, int entry, Py_ssize_t at)
{
    int before = loop->looks_behind && at ? code_at(loop, data, width, at - 1) : loop->end_code;
    return loop->starts[(Py_ssize_t)entry * (loop->end_code + 1) + before];
}
