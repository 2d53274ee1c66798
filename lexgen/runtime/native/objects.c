/* Small helpers around Python's objects. */
#include "native.h"

INTERNAL void free_instance(void *object)
{
    PyTypeObject *type = Py_TYPE((PyObject *)object);
    type->tp_free(object);
    Py_DECREF(type);
}

INTERNAL PyObject *refuse_new(PyTypeObject *type, PyObject *Py_UNUSED(a), PyObject *Py_UNUSED(k))
{
    return PyErr_Format(PyExc_TypeError, "cannot create '%s' instances", type->tp_name);
}

INTERNAL int view_text(PyObject *object, Text *text)
{
    if (PyBytes_Check(object)) {
        *text = (Text){PyBytes_AS_STRING(object), PyBytes_GET_SIZE(object), 1};
        return 0;
    }
    if (PyUnicode_GetLength(object) < 0) {
        return -1; /* This also makes an old string ready. */
    }
    *text = (Text){PyUnicode_DATA(object), PyUnicode_GET_LENGTH(object), PyUnicode_KIND(object)};
    return 0;
}

INTERNAL PyObject *take_exception(void)
{
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    if (!type) {
        return new_reference(Py_None);
    }
    PyErr_NormalizeException(&type, &error, &traceback);
    if (traceback) {
        PyException_SetTraceback(error, traceback);
    }
    Py_DECREF(type);
    Py_XDECREF(traceback);
    return error;
}

INTERNAL void *allocate(size_t count, size_t size)
{
    void *memory = PyMem_Calloc(count ? count : 1, size);
    return memory ? memory : PyErr_NoMemory();
}

INTERNAL int fits_loop(const Loop *loop, PyObject *source)
{
    if (loop->binary ? PyBytes_Check(source) : PyUnicode_Check(source)) {
        return 1;
    }
    PyErr_SetString(PyExc_TypeError, loop->binary ? "expected bytes" : "expected str");
    return 0;
}
