/* Recognizing a column of texts in Arrow's buffers. They are not trusted: every offset is checked.
 */
#include "byte_dfa.h"

enum { VIEW_SIZE = 16, VIEW_INLINE = 12 }; /* The second is no less than HEAD. */

typedef struct {
    const Py_buffer *valid, *index,
        *data; /* The null bitmap, the offsets or views, and the bytes. */
    Py_ssize_t data_count, first, count;
    int width; /* Of an offset, or VIEW_SIZE. */
} Column;

/* Find where one text lies, or give -1 if that is outside its buffer. One near the buffer's end is
 * copied to `spare`. */
SPECIALISED int find_cell(const Column *column, int width, Py_ssize_t at, Cell *cell,
                          uint8_t *spare)
{
    const char *item = (const char *)column->index->buf + at * width;
    const Py_buffer *data = column->data;
    int64_t bounds[2];
    int32_t words[4];
    if (width == 8) {
        memcpy(bounds, item, 16);
    } else if (width == 4) {
        memcpy(words, item, 8);
        bounds[0] = words[0];
        bounds[1] = words[1];
    } else { /* A view is a size and the text; or a size, four bytes, a buffer's number and an
                offset. */
        memcpy(words, item, VIEW_SIZE);
        if (words[0] >= 0 && words[0] <= VIEW_INLINE) {
            *cell = (Cell){(const uint8_t *)item + 4, words[0]};
            return 0;
        }
        if (words[2] < 0 || words[2] >= column->data_count) {
            return -1;
        }
        data += words[2];
        bounds[0] = words[3];
        bounds[1] = (int64_t)words[3] + words[0];
    }
    if (bounds[0] < 0 || bounds[1] < bounds[0] || bounds[1] > data->len) {
        return -1;
    }
    *cell = (Cell){(const uint8_t *)data->buf + bounds[0], bounds[1] - bounds[0]};
    if (data->len - bounds[0] < HEAD) {
        cell->text = cell->size ? memcpy(spare, cell->text, cell->size) : spare;
    }
    return 0;
}

/* A null cell gets the kind of the empty text. */
SPECIALISED int recognize_as(const Loop *loop, const ByteDfa *dfa, Column column, int width,
                             char *kinds)
{
    const uint8_t *valid = column.valid->len ? column.valid->buf : NULL;
    uint8_t spares[LANES][HEAD] = {{0}};
    for (Py_ssize_t place = 0; place < column.count; place += LANES) {
        Cell cells[LANES];
        int32_t found[LANES];
        Py_ssize_t count = Py_MIN(LANES, column.count - place);
        for (int lane = 0; lane < LANES; lane++) {
            Py_ssize_t at = column.first + place + lane;
            if (lane >= count || (valid && !(valid[at >> 3] >> (at & 7) & 1))) {
                cells[lane] = (Cell){spares[lane], 0};
            } else if (find_cell(&column, width, at, &cells[lane], spares[lane])) {
                return -1;
            }
        }
        recognize_cells(loop, dfa, cells, found);
        memcpy(kinds + 4 * place, found, 4 * count);
    }
    return 0;
}

static int recognize(const Loop *loop, const Column *column, char *kinds)
{
    ByteDfa *dfa = PyMem_Malloc(sizeof *dfa);
    int status;
    if (!dfa) {
        PyErr_NoMemory();
        return -1;
    }
    Py_BEGIN_ALLOW_THREADS
    fill_byte_dfa(loop, dfa);
    status = column->width == 4   ? recognize_as(loop, dfa, *column, 4, kinds)
             : column->width == 8 ? recognize_as(loop, dfa, *column, 8, kinds)
                                  : recognize_as(loop, dfa, *column, VIEW_SIZE, kinds);
    Py_END_ALLOW_THREADS
    PyMem_Free(dfa);
    return status;
}

static int fits_buffers(const Column *c)
{
    if (c->first < 0 || c->count < 0 || (c->width != 4 && c->width != 8 && c->width != VIEW_SIZE)) {
        return 0;
    }
    Py_ssize_t items = c->index->len / c->width - (c->width != VIEW_SIZE);
    return c->first <= items && c->count <= items - c->first
           && (c->width == VIEW_SIZE || c->data_count == 1)
           && (!c->valid->len || (c->first + c->count + 7) / 8 <= c->valid->len);
}

INTERNAL PyObject *loop_recognize_column(PyObject *self, PyObject *arguments)
{
    PyObject *buffers;
    Py_buffer kinds;
    Column c;
    if (!PyArg_ParseTuple(arguments, "O!inw*", &PyTuple_Type, &buffers, &c.width, &c.first,
                          &kinds)) {
        return NULL;
    }
    c.count = kinds.len / 4;
    Py_ssize_t count = PyTuple_GET_SIZE(buffers), held = 0;
    Py_buffer *views = allocate(count, sizeof *views);
    int status = -1;
    while (views && held < count
           && !PyObject_GetBuffer(PyTuple_GET_ITEM(buffers, held), &views[held], PyBUF_SIMPLE)) {
        held++;
    }
    if (held == count && count >= 2) {
        c.valid = views;
        c.index = views + 1;
        c.data = views + 2;
        c.data_count = count - 2;
        if (fits_buffers(&c)) {
            status = recognize((Loop *)self, &c, kinds.buf);
        }
    }
    while (held) {
        PyBuffer_Release(&views[--held]);
    }
    PyMem_Free(views);
    PyBuffer_Release(&kinds);
    if (status && !PyErr_Occurred()) {
        PyErr_SetString(PyExc_ValueError, "the column's buffers are damaged");
    }
    return status ? NULL : new_reference(Py_None);
}
