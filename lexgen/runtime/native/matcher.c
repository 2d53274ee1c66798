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

static PyObject *matcher_cursor(PyObject *self, PyObject *lexer)
{
    return new_cursor((Matcher *)self, lexer);
}

SPECIALISED int match_as(Matcher *m, int width, int mode, Py_ssize_t at, Match *found)
{
    const void *data = m->block->view.data;
    Py_ssize_t end = at;
    const Row *row = first_row(m->loop, data, width, mode, at);
    row = at < m->memo_end ? NULL
                           : walk(m->loop, data, width, row, &end, Py_MIN(m->stop, at + REACH));
    m->steps += end - at;
    if (!row || !row->accept) {
        return run_dfa(m, mode, at, 0, found);
    }
    *found = (Match){end, end, row->accept, 0};
    return 0;
}

/* For callers who keep the state themselves, and carry out no action but `skip`. */
static PyObject *match_unskipped(Matcher *m, Py_ssize_t mode, Py_ssize_t at)
{
    const Loop *loop = m->loop;
    int width = m->block->view.width;
    Match found;
    if (mode < 0 || mode >= loop->entries || at < 0 || at > m->stop) {
        return PyErr_Occurred() ? NULL
                                : PyErr_Format(PyExc_ValueError, "a match cannot start here");
    }
    for (;; at = found.end) {
        if (width == 1   ? match_as(m, 1, (int)mode, at, &found)
            : width == 2 ? match_as(m, 2, (int)mode, at, &found)
                         : match_as(m, 4, (int)mode, at, &found)) {
            return PyErr_Occurred() ? NULL : PyErr_NoMemory();
        }
        if (found.end == at || found.rule >= loop->rule_count || !loop->rules[found.rule].skips) {
            break;
        }
    }
    PyObject *result = PyTuple_New(3);
    if (!result) {
        return NULL;
    }
    PyTuple_SET_ITEM(result, 0, PyLong_FromLong(found.rule));
    PyTuple_SET_ITEM(result, 1, PyLong_FromSsize_t(at));
    PyTuple_SET_ITEM(result, 2, text_between(m->block, loop->binary, at, found.end));
    for (int index = 0; result && index < 3; index++) {
        if (!PyTuple_GET_ITEM(result, index)) {
            Py_CLEAR(result);
        }
    }
    return result;
}

static PyObject *matcher_match(PyObject *self, PyObject *const *arguments, Py_ssize_t count)
{
    if (count != 2) {
        return PyErr_Format(PyExc_TypeError, "expected a mode and an offset");
    }
    Py_ssize_t mode = PyLong_AsSsize_t(arguments[0]),
               at = mode < 0 ? 0 : PyLong_AsSsize_t(arguments[1]);
    PyObject *result;
    Py_BEGIN_CRITICAL_SECTION(self);
    result = match_unskipped((Matcher *)self, mode, at);
    Py_END_CRITICAL_SECTION();
    return result;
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
