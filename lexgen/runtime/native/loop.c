/* Loop: what a generated module holds of this extension. */
#include "native.h"

static PyObject *loop_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = { TABLES(AS_NAME) NULL };
    Tables t;
    /* The format is checked first, since another one may have other arguments. */
    PyObject *format = keywords ? PyDict_GetItemString(keywords, "format") : NULL;
    long number = format && PyLong_Check(format) ? PyLong_AsLong(format) : -1;
    if (number != FORMAT) {
        return PyErr_Format(PyExc_ValueError, "it reads only tables of format %d", FORMAT);
    }
#define AS_FORMAT(name) "O"
#define AS_TARGET(name) , &t.name
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, TABLES(AS_FORMAT),
                                     names TABLES(AS_TARGET))) {
        return NULL;
    }
    Loop *loop = (Loop *)type->tp_alloc(type, 0);
    if (!loop) {
        return NULL;
    }
    loop->module = PyType_GetModuleState(type);
    if (link_tables(loop, &t)) {
        Py_CLEAR(loop);
    }
    return (PyObject *)loop;
}

static PyObject *loop_token_type(PyObject *self, PyObject *base)
{
    Loop *loop = (Loop *)self;
    if (!loop->token_type && !(loop->token_type = new_token_type(base))) {
        return NULL;
    }
    return new_reference(loop->token_type);
}

static PyObject *loop_Block(PyObject *self, void *Py_UNUSED(closure))
{
    return new_reference(((Loop *)self)->module->block_type);
}

static PyObject *loop_Lookahead(PyObject *self, void *Py_UNUSED(closure))
{
    return new_reference(((Loop *)self)->module->lookahead_type);
}

static PyObject *loop_Place(PyObject *self, void *Py_UNUSED(closure))
{
    return new_reference(((Loop *)self)->module->place_type);
}

static PyObject *loop_is_direct(PyObject *self, void *Py_UNUSED(closure))
{
    return PyBool_FromLong(((Loop *)self)->is_direct);
}

/* A cycle through a loop also runs through a class, where the collector can break it. */
static int loop_traverse(PyObject *self, visitproc visit, void *arg)
{
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(((Loop *)self)->token_type);
    Py_VISIT(((Loop *)self)->state_type);
    Py_VISIT(((Loop *)self)->frame_type);
    Py_VISIT(((Loop *)self)->level_type);
    return 0;
}

static void loop_dealloc(PyObject *self)
{
    PyObject_GC_UnTrack(self);
    free_tables((Loop *)self);
    free_captures(&((Loop *)self)->captures);
    Py_XDECREF(((Loop *)self)->kinds);
    Py_XDECREF(((Loop *)self)->token_type);
    Py_XDECREF(((Loop *)self)->state_type);
    Py_XDECREF(((Loop *)self)->frame_type);
    Py_XDECREF(((Loop *)self)->level_type);
    free_instance(self);
}

static PyMethodDef loop_methods[] = {LOOP_METHODS(AS_METHOD){0}};

#define AS_LOOP_GETTER(name) {#name, loop_##name, NULL, NULL, NULL},
static PyGetSetDef loop_getters[] = {LOOP_ATTRIBUTES(AS_LOOP_GETTER){0}};

static PyType_Slot loop_slots[] = {
    {Py_tp_new, loop_new},         {Py_tp_dealloc, loop_dealloc}, {Py_tp_traverse, loop_traverse},
    {Py_tp_methods, loop_methods}, {Py_tp_getset, loop_getters},  {0},
};

static PyType_Spec loop_spec = {
    MODULE_NAME ".Loop", sizeof(Loop), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC, loop_slots,
};

INTERNAL PyObject *new_loop_type(PyObject *module)
{
    return PyType_FromModuleAndSpec(module, &loop_spec, NULL);
}
