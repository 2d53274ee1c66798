/* Scanning straight into three array.array objects.
 *
 * On dense text, fresh memory costs more than scanning. The array module can grow an array only by
 * writing to it, and copies as it grows, so this reserves the room itself, as Cython does.
 */
#include "native.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

enum { BULK = 1 << 16 }; /* Tokens are found so many at a time. */
enum { LEAST_ROOM = 1 << 12, HUGE_PAGE = 1 << 21 };

typedef struct {
    PyObject_VAR_HEAD
    int32_t *items;
    Py_ssize_t allocated;
} Array;

/* Whether an array of 32-bit numbers is laid out as above. */
static int is_plain_array(PyObject *object)
{
    Py_buffer view;
    if (strcmp(Py_TYPE(object)->tp_name, "array.array")
        || PyObject_GetBuffer(object, &view, PyBUF_FULL)) {
        PyErr_Clear();
        return 0;
    }
    const Array *array = (Array *)object;
    int fits = view.itemsize == 4 && view.len == 4 * Py_SIZE(object)
               && array->items == (array->allocated ? view.buf : NULL)
               && array->allocated >= Py_SIZE(object);
    PyBuffer_Release(&view);
    return fits;
}

static int reserve(Array *array, Py_ssize_t room)
{
    int32_t *items = PyMem_Realloc(array->items, room * sizeof *items);
    if (!items) {
        PyErr_NoMemory();
        return -1;
    }
    array->items = items;
    array->allocated = room;
#ifdef MADV_HUGEPAGE
    uintptr_t first = ((uintptr_t)items + HUGE_PAGE - 1) & -(uintptr_t)HUGE_PAGE,
              end = (uintptr_t)(items + room);
    if (first + HUGE_PAGE <= end) {
        madvise((void *)first, (end - first) & -(uintptr_t)HUGE_PAGE, MADV_HUGEPAGE);
    }
#endif
    return 0;
}

INTERNAL int fill(Scan *s, PyObject *arguments)
{
    Array *arrays[3];
    if (!PyArg_ParseTuple(arguments, "OOO", &arrays[0], &arrays[1], &arrays[2])) {
        return -1;
    }
    for (int at = 0; at < 3; at++) {
        if (!is_plain_array((PyObject *)arrays[at]) || Py_SIZE(arrays[at]) != Py_SIZE(arrays[0])) {
            return 0;
        }
    }
    while (!s->stopped) {
        Py_ssize_t size = Py_SIZE(arrays[0]), left = s->matcher->stop - s->position;
        /* The rest of the text is likely to be as dense as what has been read. */
        double likely = (double)size * Py_MIN(1.125 * left / (s->position + 1), 256);
        Py_ssize_t room = BULK;
        for (int at = 0; at < 3; at++) {
            if (arrays[at]->allocated == size
                && reserve(arrays[at],
                           size + 1 + Py_MIN(left, LEAST_ROOM + (Py_ssize_t)likely + size / 8))) {
                return -1;
            }
            room = Py_MIN(room, arrays[at]->allocated - size);
        }
        Columns out = {arrays[0]->items + size, (uint32_t *)arrays[1]->items + size,
                       (uint32_t *)arrays[2]->items + size, NULL};
        s->matcher->released = PyEval_SaveThread();
        int count = find(s, out, (int)room);
        for (int at = 0; s->skipped && at < count; at++) {
            out.kinds[at] &= KIND_BITS;
        }
        PyEval_RestoreThread(s->matcher->released);
        s->matcher->released = NULL;
        for (int at = 0; at < 3; at++) {
            Py_SET_SIZE(arrays[at], size + count);
        }
        if (s->matcher->interrupted || PyErr_CheckSignals()) {
            return -1;
        }
    }
    for (int at = 0; at < 3; at++) { /* Give back what a wrong guess has reserved. */
        Py_ssize_t most = Py_SIZE(arrays[at]) + s->matcher->stop - s->position + 16;
        if (arrays[at]->allocated > 2 * most && reserve(arrays[at], most)) {
            return -1;
        }
    }
    return 0;
}
