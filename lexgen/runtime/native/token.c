/* Token: the fields and places of a token. All else comes from its base class, `_BaseToken`.
 *
 * A token that the scanner makes holds only texts and numbers, so the collector need not track it
 * until someone assigns to it.
 */
#include "native.h"

/* The closure of a getter: what it gives, and whether of the token's end. */
enum { OFFSET = 0, LINE = 1, COLUMN = 2, OF_END = 4 };

static PyObject *place_of(Token *token, int wanted)
{
    Py_ssize_t at = token->_at;
    if (!token->block || !token->text) {
        return PyErr_Format(PyExc_AttributeError, "this token has no text or no place");
    }
    if (wanted & OF_END && PyUnicode_CheckExact(token->text) && PyUnicode_IS_COMPACT(token->text)) {
        at += PyUnicode_GET_LENGTH(token->text);
    } else if (wanted & OF_END) {
        PyObject *text = new_reference(token->text);
        Py_ssize_t length = PyObject_Length(text);
        Py_DECREF(text);
        if (length < 0 || check_place(length)) {
            return NULL;
        }
        at += length;
    }
    if (!(wanted & (LINE | COLUMN))) {
        return PyLong_FromSsize_t(token->block->base + at);
    }
    return locate(token->block, at, wanted & LINE);
}

static PyObject *token_place(PyObject *self, void *wanted)
{
    PyObject *place;
    Py_BEGIN_CRITICAL_SECTION(self);
    place = place_of((Token *)self, (int)(intptr_t)wanted);
    Py_END_CRITICAL_SECTION();
    return place;
}

INTERNAL void note_assignment(Token *token)
{
    if (!PyObject_GC_IsTracked((PyObject *)token)) {
        PyObject_GC_Track(token);
    }
    token->assigned = 1;
}

static int token_setattr(PyObject *self, PyObject *name, PyObject *value)
{
    Py_BEGIN_CRITICAL_SECTION(self);
    note_assignment((Token *)self);
    Py_END_CRITICAL_SECTION();
    return PyObject_GenericSetAttr(self, name, value);
}

static PyObject *token_value(PyObject *self, void *Py_UNUSED(closure))
{
    PyObject *value;
    Py_BEGIN_CRITICAL_SECTION(self);
    value = ((Token *)self)->value ? ((Token *)self)->value : ((Token *)self)->text;
    Py_XINCREF(value);
    Py_END_CRITICAL_SECTION();
    return value ? value : PyErr_Format(PyExc_AttributeError, "this token has no text");
}

static int token_set_value(PyObject *self, PyObject *value, void *Py_UNUSED(closure))
{
    Py_XINCREF(value);
    Py_BEGIN_CRITICAL_SECTION(self);
    Py_XSETREF(((Token *)self)->value, value);
    Py_END_CRITICAL_SECTION();
    return 0;
}

static PyObject *token_skipped(PyObject *self, void *Py_UNUSED(closure))
{
    return PyBool_FromLong(((Token *)self)->skipped);
}

static int token_set_skipped(PyObject *self, PyObject *value, void *Py_UNUSED(closure))
{
    int is_true = value ? PyObject_IsTrue(value) : 0;
    if (is_true >= 0) {
        ((Token *)self)->skipped = (char)is_true;
    }
    return is_true < 0 ? -1 : 0;
}

static PyObject *token_block(PyObject *self, void *Py_UNUSED(closure))
{
    PyObject *block;
    Py_BEGIN_CRITICAL_SECTION(self);
    block = new_reference(((Token *)self)->block ? (PyObject *)((Token *)self)->block : Py_None);
    Py_END_CRITICAL_SECTION();
    return block;
}

static int token_set_block(PyObject *self, PyObject *block, void *Py_UNUSED(closure))
{
    if (!is_block(block)) {
        return -1;
    }
    Py_BEGIN_CRITICAL_SECTION(self);
    Py_XSETREF(((Token *)self)->block, (Block *)new_reference(block));
    Py_END_CRITICAL_SECTION();
    return 0;
}

static int token_traverse(PyObject *self, visitproc visit, void *arg)
{
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(((Token *)self)->kind);
    Py_VISIT(((Token *)self)->text);
    Py_VISIT(((Token *)self)->_detail);
    Py_VISIT(((Token *)self)->value);
    return 0;
}

static int token_clear(PyObject *self)
{
    Py_CLEAR(((Token *)self)->kind);
    Py_CLEAR(((Token *)self)->text);
    Py_CLEAR(((Token *)self)->_detail);
    Py_CLEAR(((Token *)self)->value);
    return 0;
}

static void free_token(PyObject *self)
{
    token_clear(self);
    Py_XDECREF(((Token *)self)->block);
    free_instance(self);
}

static void token_dealloc(PyObject *self)
{
    PyObject_GC_UnTrack(self);
    if (!((Token *)self)->assigned) {
        free_token(self);
        return;
    }
    Py_TRASHCAN_BEGIN(self, token_dealloc) /* Someone may have made a long chain of tokens. */
    free_token(self);
    Py_TRASHCAN_END
}

/* Whether it is exactly of a class that `new_token_type` has made. */
INTERNAL int is_token(PyObject *object)
{
    return Py_TYPE(object)->tp_dealloc == token_dealloc;
}

#define AS_TOKEN_MEMBER(name, type) {#name, type, offsetof(Token, name), 0, NULL},
static PyMemberDef token_members[] = {TOKEN_FIELDS(AS_TOKEN_MEMBER){0}};

static PyGetSetDef token_getters[] = {
    {"start", token_place, NULL, "The offset of the first character.", (void *)OFFSET},
    {"end", token_place, NULL, "The offset after the last character.", (void *)OF_END},
    {"line", token_place, NULL, "The line of `start`. LF, CRLF and CR each end one.", (void *)LINE},
    {"column", token_place, NULL, "The column of `start`.", (void *)COLUMN},
    {"end_line", token_place, NULL, "The line of `end`.", (void *)(LINE | OF_END)},
    {"end_column", token_place, NULL, "The column of `end`.", (void *)(COLUMN | OF_END)},
    {"value", token_value, token_set_value, "The text, unless it was converted or assigned.", NULL},
    {"skipped", token_skipped, token_set_skipped, "Whether only skipped=True brings it.", NULL},
    {"_block", token_block, token_set_block, NULL, NULL},
    {0},
};

static PyType_Slot token_slots[] = {
    {Py_tp_doc,
     "A piece of the input. Offsets count from 0; lines and columns from 1, in characters."},
    {Py_tp_dealloc, token_dealloc},
    {Py_tp_traverse, token_traverse},
    {Py_tp_clear, token_clear},
    {Py_tp_setattro, token_setattr},
    {Py_tp_members, token_members},
    {Py_tp_getset, token_getters},
    {0},
};

static PyType_Spec token_spec = {
    MODULE_NAME ".Token",
    sizeof(Token),
    0,
    Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    token_slots,
};

/* Each generated module has a class of its own. */
INTERNAL PyObject *new_token_type(PyObject *base)
{
    if (!PyType_Check(base) || ((PyTypeObject *)base)->tp_basicsize != sizeof(PyObject)
        || ((PyTypeObject *)base)->tp_dictoffset) {
        return PyErr_Format(PyExc_TypeError, "expected a class with empty __slots__");
    }
    PyObject *bases = PyTuple_Pack(1, base), *module = PyObject_GetAttrString(base, "__module__");
    PyObject *type = bases && module ? PyType_FromSpecWithBases(&token_spec, bases) : NULL;
    PyObject *name = type ? PyObject_GetAttrString(type, "__name__") : NULL;
    /* Naming it again takes this extension's name out of error messages. */
    if (!name || PyObject_SetAttrString(type, "__name__", name)
        || PyObject_SetAttrString(type, "__module__", module)) {
        Py_CLEAR(type);
    }
    Py_XDECREF(bases);
    Py_XDECREF(module);
    Py_XDECREF(name);
    return type;
}
