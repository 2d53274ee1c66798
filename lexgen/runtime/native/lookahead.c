/* Lookahead: the methods of Scanner that run for each token, as runtime/lookahead.py defines them.
 */
#include "native.h"

/* Python may assign anything to these, so each is checked where it is used. */
typedef struct {
    PyObject_HEAD
    PyObject *_tokens, *_ahead, *_undo, *_kinds;
    Py_ssize_t _position;
    char _is_running;
} Lookahead;

static const char *const calls[] = {LOOKAHEAD_CALLS(AS_NAME)};

/* Takes over the reference to an exception that a method has given. None raises nothing. */
static void raise_given(PyObject *error)
{
    if (error && error != Py_None) {
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    }
    Py_XDECREF(error);
}

/* Make `_ahead` the next token. False at the end, and after an exception. */
static int look_ahead(Lookahead *l, int is_taken)
{
    if (l->_ahead && l->_ahead != Py_None) {
        return 1;
    }
    if (l->_is_running || !l->_tokens || !PyIter_Check(l->_tokens) || !l->_undo
        || !PyList_Check(l->_undo)) {
        PyErr_SetString(PyExc_ValueError, l->_is_running ? "the scanner is already executing"
                                                         : "the scanner has no text");
        return 0;
    }
    if (!is_taken && PyList_GET_SIZE(l->_undo)
        && PyList_SetSlice(l->_undo, 0, PY_SSIZE_T_MAX, NULL)) {
        return 0;
    }
    PyObject *tokens = new_reference(l->_tokens);
    l->_is_running = 1;
    PyObject *token = PyIter_Next(tokens);
    l->_is_running = 0;
    Py_DECREF(tokens);
    if (token) {
        Py_XSETREF(l->_ahead, token);
        return 1;
    }
    raise_given(PyObject_CallMethod((PyObject *)l, calls[CALL_stop], "NO", take_exception(),
                                    is_taken ? Py_True : Py_False));
    return 0;
}

/* Hand over `_ahead`, which is there. */
static PyObject *take(Lookahead *l)
{
    PyObject *token = l->_ahead;
    l->_ahead = NULL;
    PyObject *text = is_token(token) ? ((Token *)token)->text : NULL;
    if (text && (PyUnicode_CheckExact(text) || PyBytes_CheckExact(text))) {
        l->_position = ((Token *)token)->_at + PyObject_Length(text);
        return token;
    }
    PyObject *end = PyObject_GetAttrString(token, "end");
    if (!end || ((l->_position = PyLong_AsSsize_t(end)) == -1 && PyErr_Occurred())) {
        Py_CLEAR(token);
    }
    Py_XDECREF(end);
    return token;
}

static void raise_mismatch(Lookahead *l, PyObject *const *kinds, Py_ssize_t count)
{
    PyObject *tuple = PyTuple_New(count);
    for (Py_ssize_t at = 0; tuple && at < count; at++) {
        PyTuple_SET_ITEM(tuple, at, new_reference(kinds[at]));
    }
    raise_given(PyObject_CallMethod((PyObject *)l, calls[CALL_mismatch], "(N)", tuple));
}

/* Whether the next token has one of these kinds, or -1. */
static int is_at(Lookahead *l, PyObject *const *kinds, Py_ssize_t count)
{
    for (Py_ssize_t at = 0; l->_kinds && at < count; at++) {
        int is_known = PySet_Contains(l->_kinds, kinds[at]);
        if (is_known == 0) {
            raise_mismatch(l, kinds, count);
        }
        if (is_known != 1) {
            return -1;
        }
    }
    if (!look_ahead(l, 0)) {
        return PyErr_Occurred() ? -1 : 0;
    }
    PyObject *token = l->_ahead;
    PyObject *kind = is_token(token) && ((Token *)token)->kind
                         ? new_reference(((Token *)token)->kind)
                         : PyObject_GetAttrString(token, "kind");
    int is_found = kind ? 0 : -1;
    for (Py_ssize_t at = 0; !is_found && at < count; at++) {
        is_found = PyObject_RichCompareBool(kind, kinds[at], Py_EQ);
    }
    Py_XDECREF(kind);
    return is_found;
}

static PyObject *next_of(Lookahead *l)
{
    return look_ahead(l, 1) ? take(l) : NULL;
}

static PyObject *lookahead_next(PyObject *self)
{
    PyObject *token;
    Py_BEGIN_CRITICAL_SECTION(self);
    token = next_of((Lookahead *)self);
    Py_END_CRITICAL_SECTION();
    return token;
}

static PyObject *lookahead_peek(PyObject *self, PyObject *Py_UNUSED(nothing))
{
    Lookahead *l = (Lookahead *)self;
    PyObject *token;
    Py_BEGIN_CRITICAL_SECTION(self);
    token = look_ahead(l, 0) ? l->_ahead : PyErr_Occurred() ? NULL : Py_None;
    Py_XINCREF(token);
    Py_END_CRITICAL_SECTION();
    return token;
}

static PyObject *lookahead_at(PyObject *self, PyObject *const *kinds, Py_ssize_t count)
{
    int is_found;
    Py_BEGIN_CRITICAL_SECTION(self);
    is_found = is_at((Lookahead *)self, kinds, count);
    Py_END_CRITICAL_SECTION();
    return is_found < 0 ? NULL : PyBool_FromLong(is_found);
}

static PyObject *lookahead_accept(PyObject *self, PyObject *const *kinds, Py_ssize_t count)
{
    PyObject *token;
    Py_BEGIN_CRITICAL_SECTION(self);
    int is_found = is_at((Lookahead *)self, kinds, count);
    token = is_found < 0 ? NULL : is_found ? next_of((Lookahead *)self) : new_reference(Py_None);
    Py_END_CRITICAL_SECTION();
    return token;
}

static PyObject *lookahead_expect(PyObject *self, PyObject *const *kinds, Py_ssize_t count)
{
    PyObject *token = lookahead_accept(self, kinds, count);
    if (token == Py_None) {
        Py_CLEAR(token);
        raise_mismatch((Lookahead *)self, kinds, count);
    }
    return token;
}

static int lookahead_traverse(PyObject *self, visitproc visit, void *arg)
{
    Lookahead *l = (Lookahead *)self;
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(l->_tokens);
    Py_VISIT(l->_ahead);
    Py_VISIT(l->_undo);
    Py_VISIT(l->_kinds);
    return 0;
}

static int lookahead_clear(PyObject *self)
{
    Lookahead *l = (Lookahead *)self;
    Py_CLEAR(l->_tokens);
    Py_CLEAR(l->_ahead);
    Py_CLEAR(l->_undo);
    Py_CLEAR(l->_kinds);
    return 0;
}

static void lookahead_dealloc(PyObject *self)
{
    PyObject_GC_UnTrack(self);
    lookahead_clear(self);
    free_instance(self);
}

#define AS_LOOKAHEAD_MEMBER(name, type) {#name, type, offsetof(Lookahead, name), 0, NULL},
static PyMemberDef lookahead_members[] = {LOOKAHEAD_FIELDS(AS_LOOKAHEAD_MEMBER){0}};

static PyMethodDef lookahead_methods[] = {LOOKAHEAD_METHODS(AS_METHOD){0}};

static PyType_Slot lookahead_slots[] = {
    {Py_tp_dealloc, lookahead_dealloc},
    {Py_tp_traverse, lookahead_traverse},
    {Py_tp_clear, lookahead_clear},
    {Py_tp_iternext, lookahead_next},
    {Py_tp_members, lookahead_members},
    {Py_tp_methods, lookahead_methods},
    {0},
};

static PyType_Spec lookahead_spec = {
    MODULE_NAME ".Lookahead",
    sizeof(Lookahead),
    0,
    Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    lookahead_slots,
};

INTERNAL PyObject *new_lookahead_type(void)
{
    return PyType_FromSpec(&lookahead_spec);
}
