/* Block: lines and columns, as runtime/text/block.py defines them. */
#include "native.h"

SPECIALISED Py_ssize_t next_line(const Text *text, int width, const Run *run, Py_ssize_t at)
{
    while ((at = skip_run(run, text->data, width, at, text->size)) < text->size) {
        Py_UCS4 character = PyUnicode_READ(width, text->data, at);
        at++;
        if (character == '\n') {
            return at;
        }
        if (character == '\r'
            && (at == text->size || PyUnicode_READ(width, text->data, at) != '\n')) {
            return at;
        }
    }
    return PY_SSIZE_T_MAX;
}

/* The starts of the lines, between two bounds that no index passes. */
static int find_lines(Block *block)
{
    const Text *text = &block->view;
    Py_ssize_t *starts = NULL, size = 0, count = 0, at = 0;
    uint8_t inside[256];
    Run run;
    memset(inside, 1, sizeof inside);
    inside['\n'] = inside['\r'] = 0;
    describe_run(&run, inside);
    for (;; count++) {
        if (count == size) {
            size = 2 * size + 16;
            Py_ssize_t *grown = PyMem_Realloc(starts, size * sizeof *starts);
            if (!grown) {
                PyMem_Free(starts);
                PyErr_NoMemory();
                return -1;
            }
            starts = grown;
        }
        starts[count] = count ? at : PY_SSIZE_T_MIN;
        if (at == PY_SSIZE_T_MAX) {
            break;
        }
        at = text->width == 1   ? next_line(text, 1, &run, at)
             : text->width == 2 ? next_line(text, 2, &run, at)
                                : next_line(text, 4, &run, at);
    }
    block->line_starts = starts;
    block->lines = count;
    return 0;
}

/* Make `recent` the line of an index into the block. The next line is tried first. */
static int find_line(Block *block, Py_ssize_t at)
{
    if (!block->line_starts && find_lines(block)) {
        return -1;
    }
    const Py_ssize_t *starts = block->line_starts;
    Py_ssize_t low = block->recent + 1, high = low + 1;
    if (low == block->lines || at < starts[low] || at >= starts[high]) {
        low = 0;
        high = block->lines;
    }
    while (high - low > 1) {
        Py_ssize_t middle = low + (high - low) / 2;
        if (at < starts[middle]) {
            high = middle;
        } else {
            low = middle;
        }
    }
    block->recent = low;
    Py_XSETREF(block->recent_line, PyLong_FromSsize_t(block->line + low));
    return block->recent_line ? 0 : -1;
}

/* The line of an index into the block, or else its column. */
INTERNAL PyObject *locate(Block *block, Py_ssize_t at, int wants_line)
{
    PyObject *place = NULL;
    Py_BEGIN_CRITICAL_SECTION(block);
    const Py_ssize_t *around = block->recent_line ? block->line_starts + block->recent : NULL;
    if ((around && around[0] <= at && at < around[1]) || !find_line(block, at)) {
        Py_ssize_t start = block->recent ? block->line_starts[block->recent] : 1 - block->column;
        place = wants_line ? new_reference(block->recent_line) : PyLong_FromSsize_t(at - start + 1);
    }
    Py_END_CRITICAL_SECTION();
    return place;
}

/* Places this far from 0 can be added to each other without overflow. */
INTERNAL int check_place(Py_ssize_t number)
{
    if (number > PY_SSIZE_T_MIN / 4 && number < PY_SSIZE_T_MAX / 4) {
        return 0;
    }
    PyErr_SetString(PyExc_OverflowError, "this place is too far into the input");
    return -1;
}

static PyObject *block_locate(PyObject *self, PyObject *number)
{
    Py_ssize_t offset = PyLong_AsSsize_t(number), at = offset;
    if ((offset == -1 && PyErr_Occurred()) || check_place(offset)) {
        return NULL;
    }
    at -= ((Block *)self)->base;
    PyObject *line = locate((Block *)self, at, 1);
    return line ? Py_BuildValue("NN", line, locate((Block *)self, at, 0)) : NULL;
}

static PyObject *block_new(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords))
{
    PyObject *source, *filename = Py_None;
    Py_ssize_t base, line, column;
    if (!PyArg_ParseTuple(arguments, "Onnn|O", &source, &base, &line, &column, &filename)
        || check_place(base) || check_place(line) || check_place(column)) {
        return NULL;
    }
    Block *block = (Block *)type->tp_alloc(type, 0);
    if (!block) {
        return NULL;
    }
    block->base = base;
    block->line = line;
    block->column = column;
    block->text = PyBytes_Check(source) ? PyBytes_FromObject(source) : PyUnicode_FromObject(source);
    if (!block->text || view_text(block->text, &block->view)
        || (filename != Py_None && !(block->filename = PyUnicode_FromObject(filename)))) {
        Py_CLEAR(block);
    }
    return (PyObject *)block;
}

static void block_dealloc(PyObject *self)
{
    Py_XDECREF(((Block *)self)->text);
    Py_XDECREF(((Block *)self)->filename);
    Py_XDECREF(((Block *)self)->recent_line);
    PyMem_Free(((Block *)self)->line_starts);
    free_instance(self);
}

INTERNAL int is_block(PyObject *object)
{
    if (object && Py_TYPE(object)->tp_dealloc == block_dealloc) {
        return 1;
    }
    PyErr_SetString(PyExc_TypeError, "expected a block");
    return 0;
}

#define AS_BLOCK_MEMBER(name, type) {#name, type, offsetof(Block, name), READONLY, NULL},
static PyMemberDef block_members[] = {BLOCK_FIELDS(AS_BLOCK_MEMBER){0}};

static PyMethodDef block_methods[] = {BLOCK_METHODS(AS_METHOD){0}};

static PyType_Slot block_slots[] = {
    {Py_tp_new, block_new},
    {Py_tp_dealloc, block_dealloc},
    {Py_tp_members, block_members},
    {Py_tp_methods, block_methods},
    {0},
};

static PyType_Spec block_spec = {MODULE_NAME ".Block", sizeof(Block), 0, Py_TPFLAGS_DEFAULT,
                                 block_slots};

INTERNAL PyObject *new_block_type(void)
{
    return PyType_FromSpec(&block_spec);
}
