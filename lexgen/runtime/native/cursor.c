/* Cursor: one stretch of scanning, as an iterator of tokens or in bulk. */
#include "native.h"

static PyObject *detail_tuple(Detail detail, Py_ssize_t base)
{
    detail.at += base;
    detail.stop += base;
#define AS_VALUE(name) detail.name,
    Py_ssize_t values[] = { DETAIL(AS_VALUE) }, count = sizeof values / sizeof *values;
    PyObject *tuple = PyTuple_New(count);
    for (Py_ssize_t at = 0; tuple && at < count; at++) {
        PyObject *number = PyLong_FromSsize_t(values[at]);
        if (number) {
            PyTuple_SET_ITEM(tuple, at, number);
        } else {
            Py_CLEAR(tuple);
        }
    }
    return tuple;
}

/* A token whose fields are to be replaced. A `for` loop has let go of the one before last, and
 * filling that in again is cheaper than making one. `zip` does the same with its tuples. */
static Token *blank_token(Cursor *c)
{
    PyTypeObject *type = (PyTypeObject *)c->scan.matcher->loop->token_type;
    PyObject **spare = &c->spares[c->turn ^= 1];
#ifndef Py_GIL_DISABLED
    if (*spare && Py_REFCNT(*spare) == 1 && Py_TYPE(*spare) == type) {
        Token *token = (Token *)new_reference(*spare);
        Py_CLEAR(token->value);
        return token;
    }
#endif
    Token *token = PyObject_GC_New(Token, type);
    if (!token) {
        return NULL;
    }
    token->kind = token->text = token->_detail = token->value = NULL;
    token->block = NULL;
    token->_at = token->assigned = 0;
    Py_XSETREF(*spare, new_reference(token));
    return token;
}

/* Find the next tokens. False at the end of the turn, and after an exception. */
static int refill(Cursor *c)
{
    Scan *s = &c->scan;
    if (s->stopped) {
        return 0;
    }
    if (s->steered) {
        copy_state(&c->before, s);
    }
    c->given = c->found = 0;
    while (!c->found && !s->stopped) {
        if (PyErr_CheckSignals()) {
            return 0; /* `list` would not look. */
        }
        c->found = find(s, (Columns){c->kinds, c->starts, c->ends, c->details}, c->ahead);
        if (s->matcher->interrupted) {
            return 0;
        }
    }
    c->ahead = Py_MIN(2 * c->ahead, AHEAD);
    return c->found;
}

/* Takes over the reference to the token, and gives it or an ERROR token in its place. */
static PyObject *convert(Cursor *c, Token *token, PyObject *function)
{
    PyObject *value = PyObject_CallOneArg(function, token->text);
    if (value) {
        note_assignment(token);
        Py_XSETREF(token->value, value);
        return (PyObject *)token;
    }
    PyObject *error = take_exception();
    PyObject *instead = PyObject_CallFunctionObjArgs(c->recover, token, error, NULL);
    Py_DECREF(error);
    Py_DECREF(token);
    if (!instead) {
        c->found = c->given;
        c->scan.stopped = 1;
    }
    return instead;
}

static PyObject *next_token(Cursor *c)
{
    const Loop *loop = c->scan.matcher->loop;
    Block *block = c->scan.matcher->block;
    if (c->given == c->found && !refill(c)) {
        return NULL;
    }
    int index = c->given++, flags = c->kinds[index], kind = flags & KIND_BITS;
    Py_ssize_t start = c->origin + (uint32_t)(c->starts[index] - c->origin);
    Py_ssize_t end = c->origin + (uint32_t)(c->ends[index] - c->origin);
    PyObject *detail = NULL;
    if (flags & HAS_DETAIL && !(detail = detail_tuple(c->details[index], block->base))) {
        return NULL;
    }
    PyObject *text = text_between(block, loop->binary, start, end);
    Token *token = text ? blank_token(c) : NULL;
    if (!token) {
        Py_XDECREF(detail);
        Py_XDECREF(text);
        return NULL;
    }
    token->_at = start;
    token->skipped = !!(flags & IS_SKIPPED);
    Py_XSETREF(token->text, text);
    Py_XSETREF(token->_detail, detail);
    Py_XSETREF(token->kind, new_reference(PyTuple_GET_ITEM(loop->kinds, kind)));
    if (token->block != block) {
        Py_XSETREF(token->block, (Block *)new_reference(block));
    }
    if (c->functions && PyTuple_GET_ITEM(c->functions, kind) != Py_None) {
        return convert(c, token, PyTuple_GET_ITEM(c->functions, kind));
    }
    return (PyObject *)token;
}

static PyObject *cursor_next(PyObject *self)
{
    PyObject *token;
    Py_BEGIN_CRITICAL_SECTION(((Cursor *)self)->scan.matcher); /* Copies of a scanner share it. */
    /* A signal's handler or a finalizer can run in here. So no one else can use the cursor up. */
    if (((Cursor *)self)->running) {
        token = PyErr_Format(PyExc_ValueError, "the scanner is already executing");
    } else {
        ((Cursor *)self)->running = 1;
        token = next_token((Cursor *)self);
        ((Cursor *)self)->running = 0;
    }
    Py_END_CRITICAL_SECTION();
    return token;
}

static PyObject *cursor_fill(PyObject *self, PyObject *arguments)
{
    return fill(&((Cursor *)self)->scan, arguments);
}

static int take_converter(Cursor *c, PyObject *converter)
{
    static const char *const names[] = {CONVERTER_FIELDS(AS_NAME)};
    if (!(c->functions = PyObject_GetAttrString(converter, names[CONVERTER_functions]))
        || !(c->recover = PyObject_GetAttrString(converter, names[CONVERTER_recover]))) {
        return -1;
    }
    if (!PyTuple_Check(c->functions)
        || Py_SIZE(c->functions) != Py_SIZE(c->scan.matcher->loop->kinds)) {
        PyErr_SetString(PyExc_ValueError, "expected a function or None for each kind");
        return -1;
    }
    return 0;
}

INTERNAL PyObject *new_cursor(Matcher *m, PyObject *lexer, PyObject *converter)
{
    struct {
        LEXER_FIELDS(AS_NUMBER_FIELD)
    } given;
#define AS_ADDRESS(name) &given.name,
    Py_ssize_t *fields[] = { LEXER_FIELDS(AS_ADDRESS) };
    const Loop *loop = m->loop;
    for (int at = 0; at < LEXER_FIELD_COUNT; at++) {
        PyObject *value = PyObject_GetAttr(lexer, loop->module->lexer_fields[at]);
        *fields[at] = value ? PyLong_AsSsize_t(value) : -1;
        Py_XDECREF(value);
        if (*fields[at] == -1 && PyErr_Occurred()) {
            return NULL;
        }
    }
    Py_ssize_t base = m->block->base, size = m->block->view.size;
    if (!loop->token_type || given.position < base || given.position > base + size
        || given.limit < 1 || given.mode < 0 || given.mode >= loop->modes || given.after < 0
        || given.after > loop->rule_sets - loop->modes
        || ENTRY_GROUPS * loop->rule_sets > loop->entries || given.room < 0
        || (!given.in_line && !has_layout(loop))) {
        return PyErr_Format(PyExc_ValueError, "a cursor cannot start here");
    }
    Cursor *c = PyObject_GC_New(Cursor, (PyTypeObject *)loop->module->cursor_type);
    if (!c) {
        return NULL;
    }
    Scan *s = &c->scan;
    s->matcher = (Matcher *)new_reference(m);
    c->origin = s->start = s->position = given.position - base;
    Py_BEGIN_CRITICAL_SECTION(m);
    m->stop = c->origin + Py_MIN(size - c->origin, Py_MIN(given.limit, INT32_MAX));
    m->final = given.final && base + m->stop == given.size;
    Py_END_CRITICAL_SECTION();
    s->mode = given.mode;
    s->after = given.after;
    s->room = given.room;
    s->strict = !!given.strict;
    s->skipped = !!given.skipped;
    s->in_line = !!given.in_line;
    s->margin = given.margin;
    s->levels[0] = given.level;
    s->steered = !!given.steered;
    s->stopped = s->depth = s->level = c->found = c->given = c->running = c->turn = 0;
    copy_state(&c->before, s);
    c->ahead = s->steered ? 2 : AHEAD; /* Steering throws away what has been found ahead. */
    c->functions = c->recover = c->spares[0] = c->spares[1] = NULL;
    PyObject_GC_Track(c);
    if (converter != Py_None && take_converter(c, converter)) {
        Py_CLEAR(c);
    }
    return (PyObject *)c;
}

static int cursor_traverse(PyObject *self, visitproc visit, void *arg)
{
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(((Cursor *)self)->scan.matcher);
    Py_VISIT(((Cursor *)self)->functions);
    Py_VISIT(((Cursor *)self)->recover);
    Py_VISIT(((Cursor *)self)->spares[0]);
    Py_VISIT(((Cursor *)self)->spares[1]);
    return 0;
}

static int cursor_clear(PyObject *self)
{
    Py_CLEAR(((Cursor *)self)->functions);
    Py_CLEAR(((Cursor *)self)->recover);
    Py_CLEAR(((Cursor *)self)->spares[0]);
    Py_CLEAR(((Cursor *)self)->spares[1]);
    return 0;
}

static void cursor_dealloc(PyObject *self)
{
    PyObject_GC_UnTrack(self);
    cursor_clear(self);
    Py_DECREF(((Cursor *)self)->scan.matcher);
    free_instance(self);
}

static PyMethodDef cursor_methods[] = {CURSOR_METHODS(AS_METHOD){0}};

static PyType_Slot cursor_slots[] = {
    {Py_tp_new, refuse_new},           {Py_tp_dealloc, cursor_dealloc},
    {Py_tp_traverse, cursor_traverse}, {Py_tp_clear, cursor_clear},
    {Py_tp_iter, PyObject_SelfIter},   {Py_tp_iternext, cursor_next},
    {Py_tp_methods, cursor_methods},   {0},
};

static PyType_Spec cursor_spec = {
    MODULE_NAME ".Cursor", sizeof(Cursor), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC, cursor_slots,
};

INTERNAL PyObject *new_cursor_type(void)
{
    return PyType_FromSpec(&cursor_spec);
}
