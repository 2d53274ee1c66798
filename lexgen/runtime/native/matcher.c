/* Matcher: one block with its memo, which outlives each cursor so that time stays linear. */
#include "native.h"

INTERNAL PyObject *loop_matcher(PyObject *self, PyObject *block)
{
    Loop *loop = (Loop *)self;
    PyTypeObject *type = (PyTypeObject *)loop->module->matcher_type;
    if (!is_block(block) || !fits_loop(loop, ((Block *)block)->text)) {
        return NULL;
    }
    Matcher *m = (Matcher *)type->tp_alloc(type, 0);
    if (!m) {
        return NULL;
    }
    m->loop = (Loop *)new_reference(loop);
    m->block = (Block *)new_reference(block);
    m->stop = m->block->view.size;
    m->final = 1;
    return (PyObject *)m;
}

static int matcher_traverse(PyObject *self, visitproc visit, void *arg)
{
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(((Matcher *)self)->loop);
    return 0;
}

static void matcher_dealloc(PyObject *self)
{
    Matcher *m = (Matcher *)self;
    PyObject_GC_UnTrack(self);
    Py_DECREF(m->loop);
    Py_DECREF(m->block);
    PyMem_RawFree(m->memo);
    PyMem_RawFree(m->passed);
    free_instance(self);
}

#define AS_MATCHER_MEMBER(name, type) {#name, type, offsetof(Matcher, name), READONLY, NULL},
static PyMemberDef matcher_members[] = {MATCHER_ATTRIBUTES(AS_MATCHER_MEMBER){0}};

static PyMethodDef matcher_methods[] = {MATCHER_METHODS(AS_METHOD){0}};

static PyType_Slot matcher_slots[] = {
    {Py_tp_new, refuse_new},
    {Py_tp_dealloc, matcher_dealloc},
    {Py_tp_traverse, matcher_traverse},
    {Py_tp_members, matcher_members},
    {Py_tp_methods, matcher_methods},
    {0},
};

static PyType_Spec matcher_spec = {
    MODULE_NAME ".Matcher", sizeof(Matcher), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    matcher_slots,
};

INTERNAL PyObject *new_matcher_type(void)
{
    return PyType_FromSpec(&matcher_spec);
}
