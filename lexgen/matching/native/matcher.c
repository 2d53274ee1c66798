/* Matcher: one text and its memo. It owns a reference to each object that it holds. */
#include "lazy.h"

static PyObject *matcher_match(PyObject *self, PyObject *const *arguments, Py_ssize_t count)
{
    Matcher *m = (Matcher *)self;
    if (count != 2) {
        return PyErr_Format(PyExc_TypeError, "expected a mode and an offset");
    }
    long mode = PyLong_AsLong(arguments[0]);
    Py_ssize_t at = mode < 0 ? -1 : PyNumber_AsSsize_t(arguments[1], NULL);
    if (mode >= MAX_NUMBER || at < 0 || at > m->stop) {
        return PyErr_Occurred() ? NULL
                                : PyErr_Format(PyExc_IndexError, "a match cannot start here");
    }
    Match found;
    int status;
    Py_BEGIN_CRITICAL_SECTION(m->table);
    status = next_unskipped(m, (int32_t)mode, &at, &found);
    Py_END_CRITICAL_SECTION();
    if (status != FOUND) {
        return status == FAILED ? NULL : PyObject_CallFunction(m->fallback, "ln", mode, at);
    }
    if (role_of(m, found.rule) == ASK) {
        return PyObject_CallFunction(m->ask, "ln", mode, at);
    }
    PyObject *rule = PyLong_FromLong(found.rule), *start = PyLong_FromSsize_t(at);
    PyObject *text = PyBytes_Check(m->text)
                         ? PyBytes_FromStringAndSize((const char *)m->data + at, found.end - at)
                         : PyUnicode_Substring(m->text, at, found.end);
    PyObject *result = rule && start && text ? PyTuple_Pack(3, rule, start, text) : NULL;
    Py_XDECREF(rule);
    Py_XDECREF(start);
    Py_XDECREF(text);
    return result;
}

static int matcher_traverse(PyObject *self, visitproc visit, void *arg)
{
    Py_VISIT(((Matcher *)self)->text);
    Py_VISIT(((Matcher *)self)->fallback);
    Py_VISIT(((Matcher *)self)->ask);
    return 0;
}

static void matcher_dealloc(PyObject *self)
{
    Matcher *m = (Matcher *)self;
    PyObject_GC_UnTrack(self);
    Py_XDECREF(m->table);
    Py_XDECREF(m->roles);
    Py_XDECREF(m->text);
    Py_XDECREF(m->fallback);
    Py_XDECREF(m->ask);
    Py_XDECREF(m->memo);
    Py_TYPE(self)->tp_free(self);
}

static PyMethodDef matcher_methods[] = {
    {"match", (PyCFunction)(void (*)(void))matcher_match, METH_FASTCALL, "As `Matcher.match`."},
    {0},
};

static PyMemberDef matcher_members[] = {
    {"steps", T_PYSSIZET, offsetof(Matcher, steps), READONLY, "How many characters it has read."},
    {0},
};

PyTypeObject matcher_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "lexgen.matching._known_states.Matcher",
    .tp_basicsize = sizeof(Matcher),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_dealloc = matcher_dealloc,
    .tp_traverse = matcher_traverse,
    .tp_methods = matcher_methods,
    .tp_members = matcher_members,
};

PyObject *table_matcher(PyObject *self, PyObject *arguments)
{
    PyObject *roles, *text, *fallback, *ask;
    Py_ssize_t stop;
    if (!PyArg_ParseTuple(arguments, "SOnOO", &roles, &text, &stop, &fallback, &ask)) {
        return NULL;
    }
    int is_bytes = PyBytes_Check(text);
    Py_ssize_t size = is_bytes ? PyBytes_GET_SIZE(text) : PyUnicode_GetLength(text);
    Matcher *m = size < 0 ? NULL : (Matcher *)matcher_type.tp_alloc(&matcher_type, 0);
    if (!m) {
        return NULL;
    }
    m->table = (Table *)Py_NewRef(self);
    m->roles = Py_NewRef(roles);
    m->text = Py_NewRef(text);
    m->fallback = Py_NewRef(fallback);
    m->ask = Py_NewRef(ask);
    m->data = is_bytes ? PyBytes_AS_STRING(text) : PyUnicode_DATA(text);
    m->kind = is_bytes ? PyUnicode_1BYTE_KIND : PyUnicode_KIND(text);
    m->stop = Py_MIN(stop, size);
    if (!(m->memo = PyDict_New())) {
        Py_CLEAR(m);
    }
    return (PyObject *)m;
}
