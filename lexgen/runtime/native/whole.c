/* Recognizing whole texts. */
#include "native.h"

/* The row after a whole text: state 0's if it dies, and NULL after an error. */
static const Row *read_whole(const Loop *loop, PyObject *source)
{
    Text text;
    if (!fits_loop(loop, source) || view_text(source, &text)) {
        return NULL;
    }
    const Row *row = loop->whole_start;
    for (Py_ssize_t at = 0; row && at < text.size;) {
        if (at && PyErr_CheckSignals()) {
            return NULL;
        }
        for (Py_ssize_t stop = Py_MIN(text.size, at + REACH); row && at < stop; at++) {
            row = row->next[code_at(loop, text.data, text.width, at)];
        }
    }
    return row ? row : row_of(loop, 0);
}

INTERNAL PyObject *loop_whole_rule(PyObject *self, PyObject *source)
{
    const Row *row = read_whole((Loop *)self, source);
    return row ? PyLong_FromLong(row->final) : NULL;
}

INTERNAL PyObject *loop_accepts(PyObject *self, PyObject *source)
{
    const Row *row = read_whole((Loop *)self, source);
    return row ? PyBool_FromLong(row->valid) : NULL;
}

INTERNAL PyObject *loop_recognize_texts(PyObject *self, PyObject *arguments)
{
    const Loop *loop = (Loop *)self;
    PyObject *texts;
    Py_buffer kinds;
    if (!PyArg_ParseTuple(arguments, "O!w*", &PyTuple_Type, &texts, &kinds)) {
        return NULL;
    }
    PyTypeObject *type = loop->binary ? &PyBytes_Type : &PyUnicode_Type;
    Py_ssize_t at, count = Py_MIN(PyTuple_GET_SIZE(texts), kinds.len / 4);
    for (at = 0; at < count && Py_TYPE(PyTuple_GET_ITEM(texts, at)) == type; at++) {
        const Row *row = read_whole(loop, PyTuple_GET_ITEM(texts, at));
        if (!row) {
            break;
        }
        if (row->valid) {
            memcpy((char *)kinds.buf + 4 * at, &loop->rules[row->final].kind, 4);
        }
    }
    PyBuffer_Release(&kinds);
    return PyErr_Occurred() ? NULL : PyBool_FromLong(at == count);
}
