/* A cursor's scan, to and from the state of runtime/state/value.py.
 *
 * A scan runs on plain numbers, and holds the top of the two stacks. `c->state` is the value that
 * it last agreed with. A new one is made only if the scan has changed since, and shares with the
 * old one all that has not.
 */
#include "native.h"

enum { LOADED = 2 * CHANGES }; /* How many modes and levels a scan takes from a state, at most. */

static int is_record(PyObject *object, PyObject *type, Py_ssize_t size)
{
    return (PyObject *)Py_TYPE(object) == type && PyTuple_GET_SIZE(object) == size;
}

/* A field that is a number, or else one that no field may have. */
static Py_ssize_t number_in(PyObject *record, int field)
{
    Py_ssize_t number = PyLong_AsSsize_t(PyTuple_GET_ITEM(record, field));
    if (number == -1 && PyErr_Occurred()) {
        PyErr_Clear();
        return PY_SSIZE_T_MIN;
    }
    return number;
}

static int is_mode(const Loop *loop, Py_ssize_t mode)
{
    return mode >= 0 && mode < loop->modes;
}

/* Of each frame only the mode is needed, since these are never made again. */
static int load_stack(Scan *s, PyObject *frame)
{
    const Loop *loop = s->matcher->loop;
    Py_ssize_t modes[LOADED], depth = 0;
    for (s->depth = 0; s->depth < LOADED && frame != Py_None; s->depth++) {
        if (!is_record(frame, loop->frame_type, FRAME_FIELD_COUNT)
            || !is_mode(loop, modes[s->depth] = number_in(frame, FRAME_mode))) {
            return 0;
        }
        depth = s->depth ? depth : number_in(frame, FRAME_depth);
        frame = PyTuple_GET_ITEM(frame, FRAME_below);
    }
    for (int at = 0; at < s->depth; at++) {
        s->stack[at].below = modes[s->depth - 1 - at];
    }
    s->room = loop->max_depth - Py_MAX(depth, s->depth) + s->depth;
    return 1;
}

/* The last level that is taken cannot be closed here. Only a DEDENT closes those above it. */
static int load_levels(Scan *s, PyObject *level)
{
    const Loop *loop = s->matcher->loop;
    Py_ssize_t widths[LOADED + 1];
    for (s->level = 0;; s->level++) {
        if (!is_record(level, loop->level_type, LEVEL_FIELD_COUNT)) {
            return 0;
        }
        widths[s->level] = number_in(level, LEVEL_width);
        if (s->level == LOADED || !has_layout(loop)
            || PyTuple_GET_ITEM(level, LEVEL_closer) != own_kind(loop, KIND_DEDENT)) {
            break;
        }
        level = PyTuple_GET_ITEM(level, LEVEL_below);
    }
    for (int at = 0; at <= s->level; at++) {
        s->levels[at] = widths[s->level - at];
    }
    return 1;
}

static Summary summary_of(const Cursor *c)
{
    const Scan *s = &c->scan;
    return (Summary){s->mode, c->after, s->margin, s->position - s->start, s->depth, s->level};
}

static void note_agreement(Cursor *c, PyObject *stolen_state)
{
    PyObject *old = c->state;
    c->agreed = summary_of(c);
    c->scan.least_depth = c->scan.depth;
    c->scan.least_level = c->scan.level;
    c->state = stolen_state;
    Py_XSETREF(c->spare_state, old);
}

/* Put a cursor at an offset of the whole input. False, with no exception, if it cannot go on from
 * there. It then has no state. */
INTERNAL int load_state(Cursor *c, Py_ssize_t position, PyObject *state)
{
    Scan *s = &c->scan;
    Matcher *m = s->matcher;
    const Loop *loop = m->loop;
    const Py_ssize_t base = m->block->base, size = m->block->view.size;
    Py_CLEAR(c->state);
    if (position < base || position > base + size || !state
        || !is_record(state, loop->state_type, loop->state_size)) {
        return 0;
    }
    c->origin = c->end = s->start = position - base;
    const Py_ssize_t joined = number_in(state, STATE_joined);
    const Py_ssize_t length = Py_MIN(size - s->start, Py_MIN(c->limit, INT32_MAX));
    s->mode = number_in(state, STATE_mode);
    c->after = s->after = number_in(state, STATE_after);
    s->margin = number_in(state, STATE_margin);
    if (joined < 0 || joined > length || !is_mode(loop, s->mode) || s->after < 0
        || s->after > loop->rule_sets - loop->modes || s->margin < IN_LINE
        || (s->margin != IN_LINE && !has_layout(loop))
        || !load_stack(s, PyTuple_GET_ITEM(state, STATE_stack))
        || !load_levels(s, PyTuple_GET_ITEM(state, STATE_level))) {
        return 0;
    }
    s->position = s->start + joined;
    m->stop = s->start + length;
    m->final = c->final && base + m->stop == c->size;
    s->stopped = s->waiting.rule = c->found = c->given = 0;
    c->ahead = s->is_watched ? 1 : AHEAD; /* Steering throws away what has been found ahead. */
    note_agreement(c, new_reference(state));
    return 1;
}

static PyObject *blank_record(PyObject *type, Py_ssize_t size)
{
    return ((PyTypeObject *)type)->tp_alloc((PyTypeObject *)type, size);
}

/* Set the first fields of a record that no one else uses. All are taken over, and may be NULL. */
static inline PyObject *filled(PyObject *record, PyObject **fields, Py_ssize_t count)
{
    for (Py_ssize_t at = 0; at < count; at++) {
        PyObject *unused = fields[at];
        if (record && fields[at]) {
            unused = PyTuple_GET_ITEM(record, at);
            PyTuple_SET_ITEM(record, at, fields[at]);
        } else {
            Py_CLEAR(record);
        }
        Py_XDECREF(unused);
    }
    return record;
}

/* A state with the later fields of the cursor's. */
static PyObject *blank_state(Cursor *c)
{
    const Loop *loop = c->scan.matcher->loop;
#ifndef Py_GIL_DISABLED
    if (c->spare_state && Py_REFCNT(c->spare_state) == 1) {
        return new_reference(c->spare_state);
    }
#endif
    PyObject *state = blank_record(loop->state_type, loop->state_size);
    for (Py_ssize_t at = STATE_FIELD_COUNT; state && at < loop->state_size; at++) {
        PyTuple_SET_ITEM(state, at, new_reference(PyTuple_GET_ITEM(c->state, at)));
    }
    return state;
}

static PyObject *saved_stack(const Cursor *c)
{
    const Scan *s = &c->scan;
    const Loop *loop = s->matcher->loop;
    const Py_ssize_t base = s->matcher->block->base;
    PyObject *frame = PyTuple_GET_ITEM(c->state, STATE_stack);
    for (Py_ssize_t depth = c->agreed.depth; depth > s->least_depth; depth--) {
        frame = PyTuple_GET_ITEM(frame, FRAME_below);
    }
    Py_INCREF(frame);
    for (int at = s->least_depth; frame && at < s->depth; at++) {
        PyObject *fields[] = {
            [FRAME_mode] = PyLong_FromSsize_t(s->stack[at].below),
            [FRAME_start] = PyLong_FromSsize_t(base + s->stack[at].start),
            [FRAME_end] = PyLong_FromSsize_t(base + s->stack[at].end),
            [FRAME_depth] = PyLong_FromSsize_t(loop->max_depth - s->room + at + 1),
            [FRAME_below] = frame,
        };
        frame =
            filled(blank_record(loop->frame_type, FRAME_FIELD_COUNT), fields, FRAME_FIELD_COUNT);
    }
    return frame;
}

static PyObject *saved_levels(const Cursor *c)
{
    const Scan *s = &c->scan;
    const Loop *loop = s->matcher->loop;
    PyObject *level = PyTuple_GET_ITEM(c->state, STATE_level);
    for (Py_ssize_t open = c->agreed.level; open > s->least_level; open--) {
        level = PyTuple_GET_ITEM(level, LEVEL_below);
    }
    Py_INCREF(level);
    for (int at = s->least_level + 1; level && at <= s->level; at++) {
        PyObject *fields[] = {
            [LEVEL_width] = PyLong_FromSsize_t(s->levels[at]),
            [LEVEL_closer] = new_reference(own_kind(loop, KIND_DEDENT)),
            [LEVEL_below] = level,
        };
        level =
            filled(blank_record(loop->level_type, LEVEL_FIELD_COUNT), fields, LEVEL_FIELD_COUNT);
    }
    return level;
}

/* Make `c->state` that of the scan, with the cursor's `after`. Gives whether it has changed, or -1.
 */
INTERNAL int save_state(Cursor *c)
{
    const Scan *s = &c->scan;
    const Summary now = summary_of(c), *old = &c->agreed;
    if (now.mode == old->mode && now.after == old->after && now.margin == old->margin
        && now.joined == old->joined && now.depth == old->depth && now.level == old->level
        && s->least_depth == s->depth && s->least_level == s->level) {
        return 0;
    }
    PyObject *fields[] = {
        [STATE_mode] = PyLong_FromSsize_t(now.mode),
        [STATE_stack] = saved_stack(c),
        [STATE_after] = PyLong_FromSsize_t(now.after),
        [STATE_margin] = PyLong_FromSsize_t(now.margin),
        [STATE_level] = saved_levels(c),
        [STATE_joined] = PyLong_FromSsize_t(now.joined),
    };
    PyObject *state = filled(blank_state(c), fields, STATE_FIELD_COUNT);
    if (!state) {
        return -1;
    }
    note_agreement(c, state);
    return 1;
}

/* How many fields a NamedTuple has, if these are its first. Otherwise -1. */
static Py_ssize_t count_fields(PyObject *type, const char *const *names, int count)
{
    int is_tuple = PyType_Check(type) && PyType_IsSubtype((PyTypeObject *)type, &PyTuple_Type);
    PyObject *fields = is_tuple ? PyObject_GetAttrString(type, "_fields") : NULL;
    Py_ssize_t size = fields && PyTuple_Check(fields) ? PyTuple_GET_SIZE(fields) : -1;
    for (int at = 0; at < count; at++) {
        PyObject *name = at < size ? PyTuple_GET_ITEM(fields, at) : Py_None;
        if (!PyUnicode_Check(name) || PyUnicode_CompareWithASCIIString(name, names[at])) {
            size = -1;
        }
    }
    Py_XDECREF(fields);
    return size;
}

INTERNAL PyObject *loop_link_state(PyObject *self, PyObject *arguments)
{
    static const char *const of_state[] = {STATE_FIELDS(AS_NAME)};
    static const char *const of_frame[] = {FRAME_FIELDS(AS_NAME)};
    static const char *const of_level[] = {LEVEL_FIELDS(AS_NAME)};
    Loop *loop = (Loop *)self;
    PyObject *state, *frame, *level;
    Py_ssize_t size;
    int depth;
    if (!PyArg_ParseTuple(arguments, "OOOi", &state, &frame, &level, &depth)) {
        return NULL;
    }
    if (loop->state_type || (size = count_fields(state, of_state, STATE_FIELD_COUNT)) < 0
        || count_fields(frame, of_frame, FRAME_FIELD_COUNT) != FRAME_FIELD_COUNT
        || count_fields(level, of_level, LEVEL_FIELD_COUNT) != LEVEL_FIELD_COUNT) {
        PyErr_Clear();
        return PyErr_Format(PyExc_ValueError, "these are not the types of a state");
    }
    loop->state_type = new_reference(state);
    loop->frame_type = new_reference(frame);
    loop->level_type = new_reference(level);
    loop->state_size = size;
    loop->max_depth = depth;
    Py_RETURN_NONE;
}
