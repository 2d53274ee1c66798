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

/* Most tokens are short and ASCII, even in a text that is not. Python's own way is general. */
SPECIALISED PyObject *short_text(const Block *block, int width, Py_ssize_t start, Py_ssize_t size)
{
    PyObject *text = PyUnicode_New(size, 127);
    if (!text) {
        return NULL;
    }
    Py_UCS1 *target = PyUnicode_1BYTE_DATA(text);
    Py_UCS4 bits = 0;
    for (Py_ssize_t at = 0; at < size; at++) {
        Py_UCS4 character = PyUnicode_READ(width, block->view.data, start + at);
        target[at] = (Py_UCS1)(character & 127);
        bits |= character;
    }
    if (bits > 127) {
        Py_SETREF(text, PyUnicode_Substring(block->text, start, start + size));
    }
    return text;
}

SPECIALISED PyObject *text_between(const Block *block, int binary, Py_ssize_t start, Py_ssize_t end)
{
    enum { SHORT = 32 };
    const char *data = (const char *)block->view.data + start;
    const Py_ssize_t size = end - start;
    if (binary) {
        return PyBytes_FromStringAndSize(data, size);
    }
    if (size > 1 && PyUnicode_IS_ASCII(block->text)) {
        PyObject *text = PyUnicode_New(size, 127);
        if (text) {
            memcpy(PyUnicode_DATA(text), data, size);
        }
        return text;
    }
    if (size > 1 && size <= SHORT && block->view.width > 1) {
        return block->view.width == 2 ? short_text(block, 2, start, size)
                                      : short_text(block, 4, start, size);
    }
    return PyUnicode_Substring(block->text, start, end);
}

/* A token whose fields are to be replaced. A `for` loop has let go of the one before last, and
 * filling that in again is cheaper than making one. `zip` does the same with its tuples. */
static inline Token *blank_token(Cursor *c)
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
NOT_INLINED int refill(Cursor *c)
{
    Scan *s = &c->scan;
    const Columns out = {c->kinds, c->starts, c->ends, c->details};
    c->given = c->found = 0;
    while (!c->found && !s->stopped) {
        if (PyErr_CheckSignals()) {
            return 0; /* `list` would not look. */
        }
        c->found = find(s, out, c->ahead);
        if (s->matcher->interrupted) {
            return 0;
        }
    }
    c->ahead = Py_MIN(2 * c->ahead, AHEAD);
    return c->found;
}

/* Bring `c->state` to a token that is about to be given. If it `tells`, the lexer gets that too. */
static inline int watch(Cursor *c, int flags, Py_ssize_t end, int tells)
{
    const Loop *loop = c->scan.matcher->loop;
    c->end = end;
    if (c->given == c->found) {
        c->after = c->scan.after;
    } else if (!(flags & IS_SKIPPED)) {
        c->after = loop->after[flags & KIND_BITS];
    }
    int is_new = c->given == 1 || c->after != c->agreed.after ? save_state(c) : 0;
    if (is_new > 0 && tells) {
        return PyObject_SetAttr(c->lexer, loop->module->lexer_names[LEXER_state], c->state);
    }
    return is_new < 0 ? -1 : 0;
}

/* Takes over the reference to the token, and gives it or an ERROR token in its place. */
NOT_INLINED PyObject *convert(Cursor *c, Token *token, PyObject *function)
{
    PyObject *value = PyObject_CallOneArg(function, token->text);
    if (value) {
        note_assignment(token);
        Py_XSETREF(token->value, value);
        return (PyObject *)token;
    }
    PyObject *error = take_exception();
    PyObject *instead = PyObject_CallFunctionObjArgs(c->recover, token, error, c->lexer, NULL);
    Py_DECREF(error);
    Py_DECREF(token);
    if (!instead) { /* The lexer has been stopped. */
        c->has_failed = 1;
    }
    return instead;
}

SPECIALISED PyObject *next_token(Cursor *c, int tells)
{
    const Loop *loop = c->scan.matcher->loop;
    Block *block = c->scan.matcher->block;
    if (c->given == c->found && !refill(c)) {
        return NULL;
    }
    int index = c->given++, flags = c->kinds[index], kind = flags & KIND_BITS;
    Py_ssize_t start = c->origin + (uint32_t)(c->starts[index] - c->origin);
    Py_ssize_t end = c->origin + (uint32_t)(c->ends[index] - c->origin);
    if (c->scan.is_watched && watch(c, flags, end, tells)) {
        return NULL;
    }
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

/* Hand the lexer back, once. */
static void end_turn(Cursor *c)
{
    const Matcher *m = c->scan.matcher;
    c->after = c->scan.after;
    PyObject *position =
        save_state(c) < 0 ? NULL : PyLong_FromSsize_t(m->block->base + c->scan.start);
    if (position) {
        PyObject *name = m->loop->module->lexer_names[LEXER_move];
        Py_XDECREF(PyObject_CallMethodObjArgs(c->lexer, name, position, c->state, NULL));
        Py_DECREF(position);
    }
    Py_CLEAR(c->state);
}

static PyObject *take_turn(Cursor *c)
{
    if (!c->state || c->has_failed) {
        return NULL;
    }
    PyObject *token = next_token(c, 1);
    if (!token && !PyErr_Occurred()) {
        end_turn(c);
    }
    return token;
}

/* A signal's handler or a finalizer can run in any of these. No one else may use the cursor then.
 */
static int begin_running(Cursor *c)
{
    if (c->running) {
        PyErr_SetString(PyExc_ValueError, "the scanner is already executing");
        return 0;
    }
    return c->running = 1;
}

static PyObject *cursor_next(PyObject *self)
{
    Cursor *c = (Cursor *)self;
    PyObject *token = NULL;
    Py_BEGIN_CRITICAL_SECTION(c->scan.matcher); /* Copies of a scanner share it. */
    if (begin_running(c)) {
        token = take_turn(c);
        c->running = 0;
    }
    Py_END_CRITICAL_SECTION();
    return token;
}

/* For a Scanner, the token after any place. The cursor is then at the place after it. NULL with no
 * exception leaves the token to Python. */
INTERNAL PyObject *token_after(Cursor *c, const Place *place)
{
    const Scan *s = &c->scan;
    PyObject *token = NULL;
    Py_BEGIN_CRITICAL_SECTION(s->matcher);
    if (begin_running(c)) {
        int is_there = c->state && c->state == place->state
                       && s->matcher->block->base + c->end == place->position;
        c->has_failed = 0;
        if (is_there || load_state(c, place->position, place->state)) {
            token = next_token(c, 0);
        }
        if (!token) {
            c->end = -1;
        }
        c->running = 0;
    }
    Py_END_CRITICAL_SECTION();
    return token;
}

static PyObject *cursor_fill(PyObject *self, PyObject *arguments)
{
    Cursor *c = (Cursor *)self;
    if (c->state && fill(&c->scan, arguments)) {
        return NULL;
    }
    Py_RETURN_NONE;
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

INTERNAL PyObject *matcher_cursor(PyObject *self, PyObject *arguments)
{
    Matcher *m = (Matcher *)self;
    const Loop *loop = m->loop;
    PyObject *lexer, *state, *converter;
    Py_ssize_t position, size, limit;
    int final, strict, skipped, is_watched;
#define AS_LETTER(name, letter) #letter
#define AS_ADDRESS(name, letter) &name,
    if (!PyArg_ParseTuple(arguments, "OnO(" CURSOR_OPTIONS(AS_LETTER) ")O", &lexer, &position,
                          &state, CURSOR_OPTIONS(AS_ADDRESS) & converter)) {
        return NULL;
    }
    if (!loop->token_type || limit < 1 || ENTRY_GROUPS * loop->rule_sets > loop->entries) {
        return PyErr_Format(PyExc_ValueError, "a cursor cannot start here");
    }
    Cursor *c = PyObject_GC_New(Cursor, (PyTypeObject *)loop->module->cursor_type);
    if (!c) {
        return NULL;
    }
    c->scan.matcher = (Matcher *)new_reference(m);
    c->scan.strict = strict;
    c->scan.skipped = skipped;
    c->lexer = new_reference(lexer);
    c->size = size;
    c->limit = limit;
    c->final = final;
    c->scan.is_watched = is_watched;
    c->running = c->has_failed = c->turn = 0;
    c->state = c->spare_state = c->functions = c->recover = c->spares[0] = c->spares[1] = NULL;
    Py_BEGIN_CRITICAL_SECTION(m);
    load_state(c, position, state);
    Py_END_CRITICAL_SECTION();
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
    Py_VISIT(((Cursor *)self)->lexer);
    Py_VISIT(((Cursor *)self)->state);
    Py_VISIT(((Cursor *)self)->spare_state);
    Py_VISIT(((Cursor *)self)->functions);
    Py_VISIT(((Cursor *)self)->recover);
    Py_VISIT(((Cursor *)self)->spares[0]);
    Py_VISIT(((Cursor *)self)->spares[1]);
    return 0;
}

static int cursor_clear(PyObject *self)
{
    Py_CLEAR(((Cursor *)self)->state);
    Py_CLEAR(((Cursor *)self)->spare_state);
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
    Py_DECREF(((Cursor *)self)->lexer);
    Py_DECREF(((Cursor *)self)->scan.matcher);
    free_instance(self);
}

INTERNAL int is_cursor(PyObject *object)
{
    return object && Py_TYPE(object)->tp_dealloc == cursor_dealloc;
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
