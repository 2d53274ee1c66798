/* The types that the other files share. */
#ifndef LEXGEN_TYPES_H
#define LEXGEN_TYPES_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdint.h>
#include <structmember.h>

#include "interface.h"

#define MODULE _native
#define MODULE_NAME Py_STRINGIFY(MODULE)

#if defined(__GNUC__)
#define SPECIALISED static inline __attribute__((always_inline))
#define NOT_INLINED static __attribute__((noinline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#else
#define SPECIALISED static inline
#define NOT_INLINED static
#define LIKELY(condition) (condition)
#endif

#if PY_VERSION_HEX < 0x030D0000 /* These locks matter only where there is no GIL. */
#define Py_BEGIN_CRITICAL_SECTION(object) {
#define Py_END_CRITICAL_SECTION() }
#endif

/* What the lists of interface.h become. */
#define AS_NAME(name) #name,
#define AS_NUMBER_FIELD(name) Py_ssize_t name;
#define AS_OBJECT_FIELD(name) PyObject *name;
#define AS_ACTION(name) DO_##name,
#define AS_KIND(name) KIND_##name,
#define AS_STATE(name) name##_STATE,
#define AS_MOVE(name) MOVE_##name,
#define AS_EFFORT(name) EFFORT_##name,
#define AS_CALL(name) CALL##name,
#define AS_CONVERTER_FIELD(name) CONVERTER_##name,
#define AS_ENTRY(name) ENTRY_##name,
#define AS_RULE_FIELD(name) RULE_##name,
#define AS_LEXER_NAME(name) LEXER_##name,
#define AS_STATE_FIELD(name) STATE_##name,
#define AS_FRAME_FIELD(name) FRAME_##name,
#define AS_LEVEL_FIELD(name) LEVEL_##name,
#define AS_METHOD(type, name, flags, parameters, doc)                                              \
    {#name, (PyCFunction)(void (*)(void))type##_##name, flags,                                     \
     #name "($self, " parameters ")\n--\n\n" doc},

enum { ACTIONS(AS_ACTION) ACTION_COUNT };
enum { KINDS(AS_KIND) KIND_COUNT };
enum { STATES(AS_STATE) FIRST_STATE };
enum { ENTRIES(AS_ENTRY) ENTRY_GROUPS };
enum { EFFORTS(AS_EFFORT) EFFORT_COUNT };
enum { LOOKAHEAD_CALLS(AS_CALL) };
enum { CONVERTER_FIELDS(AS_CONVERTER_FIELD) };
enum { RULE_FIELDS(AS_RULE_FIELD) RULE_FIELD_COUNT };
enum { LEXER_NAMES(AS_LEXER_NAME) LEXER_NAME_COUNT };
enum { STATE_FIELDS(AS_STATE_FIELD) STATE_FIELD_COUNT };
enum { FRAME_FIELDS(AS_FRAME_FIELD) FRAME_FIELD_COUNT };
enum { LEVEL_FIELDS(AS_LEVEL_FIELD) LEVEL_FIELD_COUNT };

enum { CHANGES = 4 }; /* How many changes of mode one rule may make here. */
enum { RANGES = 4 };  /* How many ranges of characters the vector instructions test. */
enum { DEPTH = 64 };  /* How many modes and levels a scan keeps to itself. The rest are Python's. */
enum { STRIDE = 64 }; /* The memo has entries at the multiples of this. */
enum { REACH = 1 << 25 }; /* After so many characters, a loop looks at the signals. */
enum { IN_LINE = -1 };    /* The margin once a logical line has begun. */
/* A scan's situation is 1 if it keeps skipped tokens, plus AT_LINE_START; or it is AFTER_MORE. */
enum { AT_LINE_START = 2, AFTER_MORE = 4, SITUATIONS };
/* A row yields 0 or 1 tokens; CHANGES_MODE is added if it does nothing more but that. */
enum { CHANGES_MODE = 2, NOT_PLAIN = 4 };

typedef struct {
    TABLES(AS_OBJECT_FIELD)
} Tables;

typedef struct {
    int action, mode;
} Change;

typedef struct {
    int kind, effort;
    int skips, joins, fails, ends_line, captures;
    int keeps;   /* Whether it has one of the three forms of `keep`, */
    int cut, by; /* which, and its argument. */
    int changes, pops;
    Change change[CHANGES];
} Rule;

/* The characters on which a state loops. The ranges hold most of them, for vector instructions. */
typedef struct {
    uint8_t low[RANGES][16], span[RANGES][16];
} Run;

typedef struct {
    int32_t accept, state;
} Branch;

typedef struct {
    int entry, behind, count;
    Branch *targets; /* Sorted. */
} Lookaround;

/* A state. */
typedef struct Row {
    int32_t kind;
    int32_t after;              /* That of the kind, or -1 if it is skipped. */
    uint8_t yields[SITUATIONS]; /* How many tokens a match that ends here makes, or NOT_PLAIN. */
    Run *run;
    int32_t state, accept;
    int32_t final,
        valid; /* The rule for a whole text that ends here, and whether it is no error. */
    int32_t *accept_by_next;
    Lookaround *lookaround;
    const struct Row *next[]; /* By code. NULL is the dead state. */
} Row;

typedef struct {
    PyObject *loop_type, *block_type, *matcher_type, *cursor_type, *place_type, *lookahead_type;
    PyObject *lexer_names[LEXER_NAME_COUNT];
} ModuleState;

/* A move of the NFA for captures. Its `test` is by code for a step, by the codes before and after
 * for a look, and NULL for a jump. */
typedef struct {
    enum { CAPTURE_MOVES(AS_MOVE) } type;
    const char *test;
    int32_t target;
    PyObject *slots; /* A tuple of numbers. */
} Move;

typedef struct {
    PyObject *source; /* It owns the groups, and all that the moves point to. */
    PyObject *groups;
    Move *moves;
    Py_ssize_t *firsts; /* By state, where its moves start. They end where the next one's start. */
    Py_ssize_t states;
    int slots;
} Captures;

/* The tables of one generated module. */
typedef struct {
    PyObject_HEAD
    ModuleState *module;
    int binary, end_code, modes, rule_sets, entries, states, rule_count;
    int looks_behind;          /* Whether the code before a token ever chooses its first row. */
    int looks_back;            /* Whether that code or the last token's kind does. */
    int *after;                /* By the last token's kind, what is added to the mode. */
    int own_kinds[KIND_COUNT]; /* Their numbers, or -1 for those that the module lacks. */
    uint16_t *codes;           /* By character up to `last`, whose code all later ones share. */
    Py_UCS4 last;
    char *rows;
    Py_ssize_t row_size;
    const Row **starts; /* By entry and the code before. */
    const Row *whole_start;
    Rule *rules;
    int is_direct; /* Whether these are the tables that `walk_directly` was written for. */
    Captures captures;
    PyObject *kinds, *token_type, *state_type, *frame_type, *level_type;
    Py_ssize_t state_size, max_depth;
} Loop;

typedef struct {
    const void *data;
    Py_ssize_t size;
    int width; /* Bytes for each character. */
} Text;

/* A stretch of the input and its place there. It owns only exact texts, so is in no cycle. */
typedef struct {
    PyObject_HEAD
    PyObject *text, *filename;
    Text view;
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
    Py_ssize_t steps;        /* How many characters have been read, for tests of linear time. */
} Matcher;

typedef struct {
    Py_ssize_t below, start, end;
} Pushed;

typedef struct {
    DETAIL(AS_NUMBER_FIELD)
} Detail;

/* Flags that are added to the number of a token's kind. */
enum { IS_SKIPPED = 1 << 29, HAS_DETAIL = 1 << 30, KIND_BITS = IS_SKIPPED - 1 };

/* Offsets are kept modulo 2**32. `details` may be NULL. */
typedef struct {
    int32_t *kinds;
    uint32_t *starts, *ends;
    Detail *details;
} Columns;

/* Offsets count from the block's start. `start` lies before `position` after `more`. */
typedef struct {
    Matcher *matcher;
    Py_ssize_t start, position, mode, after, margin;
    int strict, skipped, stopped, depth, level;
    int is_watched; /* If so, the tokens of one `find` differ in their states only by `after`. */
    Match waiting;  /* The next match, if it has a rule, and was put off for that reason. */
    int least_depth, least_level; /* Since the state was last loaded or saved. */
    Py_ssize_t room;              /* How great `depth` may become. */
    Pushed stack[DEPTH];
    Py_ssize_t levels[DEPTH]; /* The first is one that only Python can close. */
} Scan;

typedef struct {
    PyObject_HEAD
    PyObject *kind, *text, *_detail;
    PyObject *value; /* NULL stands for the text. */
    Block *block;
    Py_ssize_t _at;
    char skipped, assigned;
} Token;

enum { AHEAD = 128 }; /* How many tokens a cursor finds at a time, at most. */

typedef struct {
    Py_ssize_t mode, after, margin, joined, depth, level;
} Summary;

typedef struct {
    PyObject_HEAD
    Scan scan;
    PyObject *lexer;
    PyObject *state;       /* NULL once the turn is over. */
    PyObject *spare_state; /* The one before. It is filled in again if no one else holds it. */
    Summary agreed;        /* Of the scan, when it was in that state. */
    Py_ssize_t size, limit;
    int final;
    Py_ssize_t origin;     /* No token starts before this, or ends 2**31 after it. */
    Py_ssize_t end, after; /* Of the last token that has been given. */
    int ahead, found, given, running;
    int has_failed;                /* Whether a converter has ended the turn. */
    PyObject *functions, *recover; /* Those of the converter, or NULL. */
    PyObject *spares[2];           /* The last two tokens. `turn` tells the latest. */
    int turn;
    int32_t kinds[AHEAD];
    uint32_t starts[AHEAD], ends[AHEAD];
    Detail details[AHEAD];
} Cursor;

typedef struct {
    PyObject_HEAD
    PyObject *owner, *state, *previous, *token, *rest, *trivia;
    Py_ssize_t position;
} Place;

#endif
