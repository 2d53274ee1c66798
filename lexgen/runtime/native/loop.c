/* Loop: what a generated module holds of this extension. */

static PyObject *loop_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {TABLES(AS_NAME) NULL};
    Tables t;
    /* The format is checked first, since another one may have other arguments. */
    PyObject *format = keywords ? PyDict_GetItemString(keywords, "format") : NULL;
    if (!format || !PyLong_Check(format) || PyLong_AsLong(format) != FORMAT)
        return PyErr_Format(PyExc_ValueError, "it reads only tables of format %d", FORMAT);
#define AS_FORMAT(name) "O"
#define AS_TARGET(name) , &t.name
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, TABLES(AS_FORMAT), names TABLES(AS_TARGET)))
        return NULL;
    Loop *loop = (Loop *)type->tp_alloc(type, 0);
    if (!loop) return NULL;
    loop->module = PyType_GetModuleState(type);
    if (link_tables(loop, &t)) Py_CLEAR(loop);
    return (PyObject *)loop;
}

static PyObject *loop_token_type(PyObject *self, PyObject *base)
{
    Loop *loop = (Loop *)self;
    if (!loop->token_type && !(loop->token_type = new_token_type(base))) return NULL;
    return new_reference(loop->token_type);
}

static PyObject *loop_block_type(PyObject *self, void *Py_UNUSED(closure))
{
    return new_reference(((Loop *)self)->module->block_type);
}

/* A cycle through a loop also runs through a class, where the collector can break it. */
static int loop_traverse(PyObject *self, visitproc visit, void *arg)
{
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(((Loop *)self)->token_type);
    return 0;
}

static void loop_dealloc(PyObject *self)
{
    PyObject_GC_UnTrack(self);
    free_tables((Loop *)self);
    Py_XDECREF(((Loop *)self)->kinds);
    Py_XDECREF(((Loop *)self)->token_type);
    free_instance(self);
}

static PyMethodDef loop_methods[] = {
    {"token_type", loop_token_type, METH_O,
     "token_type($self, base, /)\n--\n\nThe class of this loop's tokens."},
    {"matcher", new_matcher, METH_O, "matcher($self, block, /)\n--\n\nStart on a block."},
    {"whole_rule", loop_whole_rule, METH_O,
     "whole_rule($self, text, /)\n--\n\nThe rule that matches a whole text, or 0."},
    {"accepts", loop_accepts, METH_O,
     "accepts($self, text, /)\n--\n\nWhether a rule that is no error matches a whole text."},
    {"judge", loop_judge, METH_VARARGS,
     "judge($self, buffers, width, first, count, bits, kinds, /)\n--\n\n"
     "Set a bit for each accepted text of an Arrow array, and its kind's number if there is room."},
    {0},
};

static PyGetSetDef loop_getters[] = {{"Block", loop_block_type, NULL, NULL, NULL}, {0}};

static PyType_Slot loop_slots[] = {
    {Py_tp_new, loop_new}, {Py_tp_dealloc, loop_dealloc}, {Py_tp_traverse, loop_traverse},
    {Py_tp_methods, loop_methods}, {Py_tp_getset, loop_getters}, {0},
};

static PyType_Spec loop_spec = {
    MODULE_NAME ".Loop", sizeof(Loop), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC, loop_slots,
};
