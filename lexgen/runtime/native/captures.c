/* The captures of a match, as runtime/matching/captures.py defines them. Lookaround is left to
 * that. */
#include "native.h"

enum { FEW = 32 }; /* So many slots, choices and words of memo need no allocation. */
enum { FAILED = -1, LEFT_TO_PYTHON, FOUND };

/* A move that is still to be tried from an offset; or, with no move, a slot's value to restore. */
typedef struct {
    const Move *move;
    Py_ssize_t at;
    int32_t number; /* The move's state, or the slot. */
} Choice;

typedef struct {
    const Loop *loop;
    Text text;
    Py_ssize_t start, end;
    Py_ssize_t *slots, few_slots[FEW];
    Choice *choices, few_choices[FEW];
    Py_ssize_t depth, room;
    uint64_t *seen, few_seen[FEW]; /* A bit for each offset and state, once there is a choice. */
} Search;

static int code_or_end(const Search *s, Py_ssize_t at)
{
    int is_inside = at >= 0 && at < s->text.size;
    return is_inside ? code_at(s->loop, s->text.data, s->text.width, at) : s->loop->end_code;
}

/* The first of a state's moves, from `move` on, that can be made. NULL if there is none. */
static const Move *next_move(const Search *s, int32_t state, const Move *move, Py_ssize_t at)
{
    const Captures *captures = &s->loop->captures;
    int code = code_or_end(s, at);
    for (; move < captures->moves + captures->firsts[state + 1]; move++) {
        Py_ssize_t after = at + (move->type == MOVE_step);
        if (after > s->end || (!move->target && after < s->end)) {
            continue;
        }
        Py_ssize_t row = move->type == MOVE_look ? code_or_end(s, at - 1) : 0;
        if (!move->test || move->test[row * (s->loop->end_code + 1) + code]) {
            return move;
        }
    }
    return NULL;
}

static int push(Search *s, Choice choice)
{
    if (s->depth == s->room) {
        int is_first = s->choices == s->few_choices;
        Choice *grown = PyMem_Realloc(is_first ? NULL : s->choices, 2 * s->room * sizeof *grown);
        if (!grown) {
            PyErr_NoMemory();
            return FAILED;
        }
        s->choices = is_first ? memcpy(grown, s->few_choices, sizeof s->few_choices) : grown;
        s->room *= 2;
    }
    s->choices[s->depth++] = choice;
    return 0;
}

/* Whether a path has been here before. With no choice left behind, none can come again. */
static int has_seen(Search *s, int32_t state, Py_ssize_t at)
{
    if (!s->depth && !s->seen) {
        return 0;
    }
    uint64_t length = (uint64_t)(s->end - s->start + 1), bit = state * length + (at - s->start);
    if (!s->seen) {
        size_t words = (size_t)(s->loop->captures.states * length / 64 + 1);
        s->seen = words <= FEW ? memset(s->few_seen, 0, sizeof s->few_seen) : allocate(words, 8);
        if (!s->seen) {
            return FAILED;
        }
    }
    int found = s->seen[bit / 64] >> bit % 64 & 1;
    s->seen[bit / 64] |= (uint64_t)1 << bit % 64;
    return found;
}

static int set_slots(Search *s, const Move *move, Py_ssize_t at)
{
    for (Py_ssize_t index = 0; index < PyTuple_GET_SIZE(move->slots); index++) {
        int32_t slot = (int32_t)PyLong_AsLong(PyTuple_GET_ITEM(move->slots, index));
        if (s->depth && push(s, (Choice){NULL, s->slots[slot], slot})) {
            return FAILED;
        }
        s->slots[slot] = at;
    }
    return 0;
}

/* Follow the preferred path to state 0 at the end, and leave its offsets in the slots. */
static int search(Search *s, int32_t state)
{
    const Captures *captures = &s->loop->captures;
    for (Py_ssize_t at = s->start, steps = 1; state || at < s->end; steps++) {
        int is_seen = has_seen(s, state, at);
        if (is_seen == FAILED || (!(steps % REACH) && PyErr_CheckSignals())) {
            return FAILED;
        }
        const Move *move =
            is_seen ? NULL : next_move(s, state, captures->moves + captures->firsts[state], at);
        while (!move && s->depth) {
            Choice choice = s->choices[--s->depth];
            if ((move = choice.move)) {
                state = choice.number;
                at = choice.at;
            } else {
                s->slots[choice.number] = choice.at;
            }
        }
        if (!move || move->type == MOVE_lookaround) {
            return LEFT_TO_PYTHON;
        }
        const Move *other = next_move(s, state, move + 1, at);
        if ((other && push(s, (Choice){other, at, state})) || set_slots(s, move, at)) {
            return FAILED;
        }
        at += move->type == MOVE_step;
        state = move->target;
    }
    return FOUND;
}

/* By name, a text or `absent`; or with no `absent`, a start and an end. */
static PyObject *collect(const Search *s, PyObject *names, PyObject *text, PyObject *absent)
{
    PyObject *found = PyDict_New();
    for (Py_ssize_t index = 0; found && index < PyTuple_GET_SIZE(names); index += 2) {
        const Py_ssize_t *span = s->slots + PyLong_AsLong(PyTuple_GET_ITEM(names, index + 1));
        PyObject *value;
        if (!absent) {
            value = Py_BuildValue("nn", span[0], span[1]);
        } else if (span[0] < 0 || span[1] < 0) {
            value = new_reference(absent);
        } else if (s->loop->binary) {
            value = PyBytes_FromStringAndSize((const char *)s->text.data + span[0],
                                              Py_MAX(span[1] - span[0], 0));
        } else {
            value = PyUnicode_Substring(text, span[0], span[1]);
        }
        if (!value || PyDict_SetItem(found, PyTuple_GET_ITEM(names, index), value)) {
            Py_CLEAR(found);
        }
        Py_XDECREF(value);
    }
    return found;
}

static PyObject *find_captures(const Loop *loop, PyObject *const *arguments, PyObject *absent)
{
    Search s;
    PyObject *text = arguments[1];
    Py_ssize_t rule = PyLong_AsSsize_t(arguments[0]);
    s.start = PyLong_AsSsize_t(arguments[2]);
    s.end = PyLong_AsSsize_t(arguments[3]);
    if (PyErr_Occurred() || !fits_loop(loop, text) || view_text(text, &s.text)) {
        return NULL;
    }
    if (!loop->captures.source || rule < 0 || rule >= loop->rule_count || s.start < 0
        || s.start > s.end || s.end > s.text.size) {
        Py_RETURN_NONE;
    }
    PyObject *group = PyTuple_GET_ITEM(loop->captures.groups, rule), *found = NULL;
    s.loop = loop;
    s.slots =
        loop->captures.slots <= FEW ? s.few_slots : allocate(loop->captures.slots, sizeof *s.slots);
    s.choices = s.few_choices;
    s.depth = 0;
    s.room = FEW;
    s.seen = NULL;
    for (int slot = 0; s.slots && slot < loop->captures.slots; slot++) {
        s.slots[slot] = -1;
    }
    int32_t state = (int32_t)PyLong_AsLong(PyTuple_GET_ITEM(group, 0));
    int status = !s.slots ? FAILED : state ? search(&s, state) : FOUND;
    if (status != FAILED) {
        found = status == FOUND ? collect(&s, PyTuple_GET_ITEM(group, 1), text, absent)
                                : new_reference(Py_None);
    }
    PyMem_Free(s.slots == s.few_slots ? NULL : s.slots);
    PyMem_Free(s.choices == s.few_choices ? NULL : s.choices);
    PyMem_Free(s.seen == s.few_seen ? NULL : s.seen);
    return found;
}

INTERNAL PyObject *loop_groupdict(PyObject *self, PyObject *const *arguments, Py_ssize_t count)
{
    return count == 5 ? find_captures((Loop *)self, arguments, arguments[4])
                      : PyErr_Format(PyExc_TypeError, "expected five arguments");
}

INTERNAL PyObject *loop_spans(PyObject *self, PyObject *const *arguments, Py_ssize_t count)
{
    return count == 4 ? find_captures((Loop *)self, arguments, NULL)
                      : PyErr_Format(PyExc_TypeError, "expected four arguments");
}
