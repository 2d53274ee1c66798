/* What a cursor tells Python of its modes and its indentation.
 *
 * A steered cursor finds several tokens at a time only if they all leave the same state. So two
 * states are enough: that before those tokens, and that after each of them. Only `after`
 * differs from token to token, and their kinds tell it.
 */
#include "native.h"

INTERNAL void copy_state(Scan *to, const Scan *from)
{
    memcpy(to, from, offsetof(Scan, stack) + from->depth * sizeof *from->stack);
    memcpy(to->levels, from->levels, (from->level + 1) * sizeof *from->levels);
}

static const Scan *scan_at(const Cursor *c, PyObject *moment)
{
    switch (below(moment, MOMENT_COUNT)) {
    case BEFORE_LAST_TOKEN:
        return c->given > 1 ? &c->scan : &c->before;
    case AFTER_LAST_TOKEN:
        return c->given ? &c->scan : &c->before;
    case END_OF_TURN:
        return &c->scan;
    default:
        return NULL;
    }
}

static Py_ssize_t after_at(const Cursor *c, int moment)
{
    int taken = c->given - (moment == BEFORE_LAST_TOKEN);
    if (moment == END_OF_TURN || (taken > 0 && taken == c->found)) {
        return c->scan.after;
    }
    while (taken > 0 && c->kinds[taken - 1] & IS_SKIPPED) {
        taken--;
    }
    const int *by_kind = c->scan.matcher->loop->after;
    return taken > 0 ? by_kind[c->kinds[taken - 1] & KIND_BITS] : c->before.after;
}

static PyObject *append(PyObject *list, PyObject *stolen)
{
    if (!stolen || PyList_Append(list, stolen)) {
        Py_CLEAR(list);
    }
    Py_XDECREF(stolen);
    return list;
}

INTERNAL PyObject *cursor_state(PyObject *self, PyObject *moment)
{
    const Scan *s = scan_at((Cursor *)self, moment);
    if (!s) {
        return NULL;
    }
    Py_ssize_t base = s->matcher->block->base;
    PyObject *pushed = PyList_New(0), *opened = PyList_New(0);
    for (const Pushed *p = s->stack; pushed && p < s->stack + s->depth; p++) {
        pushed = append(pushed, Py_BuildValue("nnn", p->below, base + p->start, base + p->end));
    }
    for (int level = 1; opened && level <= s->level; level++) {
        opened = append(opened, PyLong_FromSsize_t(s->levels[level]));
    }
    Py_ssize_t after = after_at((Cursor *)self, below(moment, MOMENT_COUNT));
    return Py_BuildValue("nnnnN(NnN)", base + s->start, base + s->position, s->mode, after, pushed,
                         PyBool_FromLong((long)s->in_line), s->margin, opened);
}

INTERNAL PyObject *cursor_modes(PyObject *self, PyObject *moment)
{
    const Scan *s = scan_at((Cursor *)self, moment);
    PyObject *names = s ? PyTuple_New(s->depth + 1) : NULL;
    for (int at = 0; names && at <= s->depth; at++) {
        Py_ssize_t mode = at < s->depth ? s->stack[at].below : s->mode;
        PyTuple_SET_ITEM(names, at,
                         new_reference(PyTuple_GET_ITEM(s->matcher->loop->mode_names, mode)));
    }
    return names;
}
