/* Recognizing a column of texts in Arrow's buffers. They are not trusted: every offset is checked.
 */
#include "native.h"

enum { VIEW_SIZE = 16, VIEW_INLINE = 12 };

typedef struct {
    const Py_buffer *valid, *index,
        *data; /* The null bitmap, the offsets or views, and the bytes. */
    Py_ssize_t data_count, first, count;
    int width; /* Of an offset, or VIEW_SIZE. */
} Column;

/* The row after some UTF-8, or NULL if it dies. */
static inline const Row *read_utf8(const Loop *loop, const uint8_t *at, const uint8_t *end)
{
    const Row *row = loop->whole_start;
    while (row && at < end) {
        Py_UCS4 character = *at++;
        if (!LIKELY(character < 0x80 || loop->binary)) {
            int more = character >= 0xF0 ? 3 : character >= 0xE0 ? 2 : 1;
            if (character < 0xC0 || more > end - at) {
                return NULL;
            }
            for (character &= 0x3F >> more; more; more--) {
                character = character << 6 | (*at++ & 0x3F);
            }
            character = Py_MIN(character, loop->last);
        }
        row = row->next[loop->codes[character]];
    }
    return row;
}

/* Where one text lies. NULL if that is outside its buffer. */
SPECIALISED const uint8_t *find_text(const Column *column, int width, Py_ssize_t at, int64_t *size)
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
            *size = words[0];
            return (const uint8_t *)item + 4;
        }
        if (words[2] < 0 || words[2] >= column->data_count) {
            return NULL;
        }
        data += words[2];
        bounds[0] = words[3];
        bounds[1] = (int64_t)words[3] + words[0];
    }
    if (bounds[0] < 0 || bounds[1] < bounds[0] || bounds[1] > data->len) {
        return NULL;
    }
    *size = bounds[1] - bounds[0];
    return (const uint8_t *)data->buf + bounds[0];
}

SPECIALISED int recognize_as(const Loop *loop, const Column *column, int width, char *kinds)
{
    const uint8_t *valid = column->valid->len ? column->valid->buf : NULL;
    for (Py_ssize_t place = 0; place < column->count; place++) {
        Py_ssize_t at = column->first + place;
        int64_t size;
        if (valid && !(valid[at >> 3] >> (at & 7) & 1)) {
            continue;
        }
        const uint8_t *text = find_text(column, width, at, &size);
        if (!text) {
            return -1;
        }
        const Row *row = read_utf8(loop, text, text + size);
        if (row && row->valid) {
            memcpy(kinds + 4 * place, &loop->rules[row->final].kind, 4);
        }
    }
    return 0;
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
            Py_BEGIN_ALLOW_THREADS
            status = c.width == 4   ? recognize_as((Loop *)self, &c, 4, kinds.buf)
                     : c.width == 8 ? recognize_as((Loop *)self, &c, 8, kinds.buf)
                                    : recognize_as((Loop *)self, &c, VIEW_SIZE, kinds.buf);
            Py_END_ALLOW_THREADS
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
