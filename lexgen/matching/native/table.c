/* Table: the known states. Every number is checked as it comes in. */
#include "lazy.h"

static int32_t below(PyObject *number, long bound)
{
    long value = PyLong_Check(number) ? PyLong_AsLong(number) : -1;
    if (value < 0 || value >= bound) {
        PyErr_SetString(PyExc_ValueError, "the states are damaged");
        return -1;
    }
    return (int32_t)value;
}

static Row *new_row(Py_ssize_t count)
{
    Row *row = PyMem_Calloc(1, sizeof(Row) + count * sizeof(Cell));
    if (!row) {
        PyErr_NoMemory();
        return NULL;
    }
    row->entry = -1;
    row->count = (int32_t)count;
    return row;
}

/* From a tuple of moves, which the accepts follow if it has them. */
static Row *row_of_moves(const Table *table, PyObject *source, int has_accepts)
{
    if (PyTuple_GET_SIZE(source) != (has_accepts ? 2 * table->width + 1 : table->width)) {
        PyErr_SetString(PyExc_ValueError, "the states are damaged");
        return NULL;
    }
    Row *row = new_row(table->width);
    for (int symbol = 0; row && symbol < table->width; symbol++) {
        row->cells[symbol].next = below(PyTuple_GET_ITEM(source, symbol), MAX_NUMBER);
        if (has_accepts) {
            row->cells[symbol].accept =
                below(PyTuple_GET_ITEM(source, table->width + symbol), MAX_NUMBER);
        }
    }
    return row;
}

static Row *row_of_lookaround(PyObject *source)
{
    PyObject *entry, *behind, *branches, *accept, *state;
    if (!PyArg_ParseTuple(source, "OOO!", &entry, &behind, &PyDict_Type, &branches)) {
        return NULL;
    }
    Row *row = new_row(PyDict_GET_SIZE(branches));
    if (row) {
        row->entry = below(entry, MAX_NUMBER);
        row->behind = below(behind, INT32_MAX);
        Cell *cell = row->cells;
        for (Py_ssize_t at = 0; PyDict_Next(branches, &at, &accept, &state); cell++) {
            *cell = (Cell){below(state, MAX_NUMBER), below(accept, MAX_NUMBER)};
        }
    }
    return row;
}

static int make_room(Rows *rows, Py_ssize_t number)
{
    if (number >= rows->size) {
        Py_ssize_t size = 2 * number + 16;
        Row **grown = PyMem_Realloc(rows->rows, size * sizeof *grown);
        if (!grown) {
            PyErr_NoMemory();
            return -1;
        }
        memset(grown + rows->size, 0, (size - rows->size) * sizeof *grown);
        *rows = (Rows){grown, size};
    }
    return 0;
}

static PyObject *add(Table *table, PyObject *arguments, int is_state)
{
    PyObject *key, *source;
    if (!PyArg_ParseTuple(arguments, "OO!", &key, &PyTuple_Type, &source)) {
        return NULL;
    }
    Py_ssize_t size = PyTuple_GET_SIZE(source);
    PyObject *last = size ? PyTuple_GET_ITEM(source, size - 1) : Py_None;
    Row *row = is_state && PyTuple_Check(last) ? row_of_lookaround(last)
                                               : row_of_moves(table, source, is_state);
    Rows *rows = is_state ? &table->states : &table->starts;
    int32_t number = below(key, MAX_NUMBER);
    Py_BEGIN_CRITICAL_SECTION(table);
    if (!PyErr_Occurred() && !make_room(rows, number) && !rows->rows[number]) {
        rows->rows[number] = row;
        row = NULL;
    }
    Py_END_CRITICAL_SECTION();
    PyMem_Free(row);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

static PyObject *table_add_row(PyObject *self, PyObject *arguments)
{
    return add((Table *)self, arguments, 1);
}

static PyObject *table_add_starts(PyObject *self, PyObject *arguments)
{
    return add((Table *)self, arguments, 0);
}

static void free_rows(Rows *rows)
{
    for (Py_ssize_t number = 0; number < rows->size; number++) {
        PyMem_Free(rows->rows[number]);
    }
    PyMem_Free(rows->rows);
    *rows = (Rows){NULL, 0};
}

static PyObject *table_clear(PyObject *self, PyObject *Py_UNUSED(nothing))
{
    Table *table = (Table *)self;
    Py_BEGIN_CRITICAL_SECTION(self);
    free_rows(&table->states);
    free_rows(&table->starts);
    table->generation++;
    Py_END_CRITICAL_SECTION();
    Py_RETURN_NONE;
}

static PyObject *table_new(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords))
{
    PyObject *bounds, *owners;
    int width;
    if (!PyArg_ParseTuple(arguments, "O!O!i", &PyTuple_Type, &bounds, &PyTuple_Type, &owners,
                          &width)) {
        return NULL;
    }
    Py_ssize_t ranges = Py_MIN(PyTuple_GET_SIZE(bounds), PyTuple_GET_SIZE(owners));
    if (!ranges || width < 2 || width >= MAX_NUMBER) {
        return PyErr_Format(PyExc_ValueError, "the symbols are damaged");
    }
    Table *table = (Table *)type->tp_alloc(type, 0);
    if (!table || !(table->bounds = PyMem_Calloc(2 * ranges, sizeof(int32_t)))) {
        Py_XDECREF(table);
        return PyErr_NoMemory();
    }
    table->owners = table->bounds + ranges;
    table->ranges = ranges;
    table->width = width;
    for (Py_ssize_t at = 0; at < ranges; at++) {
        table->bounds[at] = below(PyTuple_GET_ITEM(bounds, at), INT32_MAX);
        table->owners[at] = below(PyTuple_GET_ITEM(owners, at), width);
    }
    for (Py_UCS4 character = 0; character < 256; character++) {
        table->latin[character] = search_symbol(table, character);
    }
    if (PyErr_Occurred()) {
        Py_CLEAR(table);
    }
    return (PyObject *)table;
}

static void table_dealloc(PyObject *self)
{
    Table *table = (Table *)self;
    free_rows(&table->states);
    free_rows(&table->starts);
    PyMem_Free(table->bounds);
    Py_TYPE(self)->tp_free(self);
}

static PyMethodDef table_methods[] = {
    {"add_row", table_add_row, METH_VARARGS, "Take a state and its row."},
    {"add_starts", table_add_starts, METH_VARARGS, "Take an entry and its first states."},
    {"clear", table_clear, METH_NOARGS, "Drop all states."},
    {"matcher", table_matcher, METH_VARARGS,
     "Take the arguments of `Matcher`, with its `match` before `ask`."},
    {0},
};

PyTypeObject table_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "lexgen.matching._known_states.Table",
    .tp_basicsize = sizeof(Table),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = table_new,
    .tp_dealloc = table_dealloc,
    .tp_methods = table_methods,
};
