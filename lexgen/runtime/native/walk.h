/* Following the rows. All of this is inlined, once for each width of character. */
#ifndef LEXGEN_WALK_H
#define LEXGEN_WALK_H

#include "runs.h"

static inline Row *row_of(const Loop *loop, int state)
{
    return (Row *)(loop->rows + state * loop->row_size);
}

SPECIALISED int code_at(const Loop *loop, const void *data, int width, Py_ssize_t at)
{
    Py_UCS4 character = PyUnicode_READ(width, data, at);
    return loop->codes[width == 1 || character < loop->last ? character : loop->last];
}

SPECIALISED const Row *first_row(const Loop *loop, const void *data, int width, int entry,
                                 Py_ssize_t at)
{
    int before = loop->looks_behind && at ? code_at(loop, data, width, at - 1) : loop->end_code;
    return loop->starts[(Py_ssize_t)entry * (loop->end_code + 1) + before];
}

static inline int has_layout(const Loop *loop)
{
    return loop->own_kinds[KIND_INDENT] >= 0 && loop->own_kinds[KIND_DEDENT] >= 0;
}

static inline PyObject *own_kind(const Loop *loop, int own) /* Borrowed. */
{
    return PyTuple_GET_ITEM(loop->kinds, loop->own_kinds[own]);
}

static inline int entry_of(const Loop *loop, int group, Py_ssize_t rule_set)
{
    return group * loop->rule_sets + (int)rule_set;
}

/* Follow the rows from *at, and give the one that has no move, or NULL at `stop`. */
SPECIALISED const Row *walk(const Loop *loop, const void *data, int width, const Row *row,
                            Py_ssize_t *at, Py_ssize_t stop)
{
    Py_ssize_t i = *at;
    if (i >= stop) {
        return NULL;
    }
    for (const Row *next = row->next[code_at(loop, data, width, i)]; next;) {
        row = next;
        if (++i == stop) {
            *at = stop;
            return NULL;
        }
        next = row->next[code_at(loop, data, width, i)];
        if (next != row) {
            continue;
        }
        /* While a row loops, no step waits for the one before, and the processor runs ahead. */
        if (row->run) {
            i = skip_run(row->run, data, width, i, stop);
        }
        while (i < stop && (next = row->next[code_at(loop, data, width, i)]) == row) {
            i++;
        }
        if (i == stop) {
            *at = stop;
            return NULL;
        }
    }
    *at = i;
    return row;
}

#endif
