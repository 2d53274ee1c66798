/* A stretch of plain tokens, and what a direct walk is written in.
 *
 * Such a walk has a label for each state. It reads with no test for the end, since Python ends
 * every text with a NUL: only a state that can go on with NUL must look, and each token's end.
 */
#ifndef LEXGEN_STRETCH_H
#define LEXGEN_STRETCH_H

#include "walk.h"

typedef struct {
    const Loop *loop;
    const void *data;
    Py_ssize_t start, at, stop; /* The token under way, how far it has been read, and the limit. */
    Columns out;
    int count, capacity;
} Stretch;

/* End the token under way. It is kept if `yields` is 1. False if there is no room for another. */
SPECIALISED int end_token(Stretch *t, int32_t kind, int yields)
{
    t->out.kinds[t->count] = kind;
    t->out.starts[t->count] = (uint32_t)t->start;
    t->out.ends[t->count] = (uint32_t)t->at;
    t->start = t->at;
    t->count += yields;
    return t->count < t->capacity;
}

/* clang-format off */
#define READ c = PyUnicode_READ(width, t->data, t->at)
#define CODE codes[width == 1 || c < t->loop->last ? c : t->loop->last]
#define BETWEEN(low, high) (c - low <= high - low + 0u)
#define STOP_AT_THE_END if (!LIKELY(t->at < t->stop)) return NULL
#define GO(number) do { t->at++; goto state##number; } while (0)
#define PASS(run) t->at = skip_run(&run, t->data, width, t->at + 1, t->stop)

/* The three ways in which a match ends. The last leaves it to the common code. */
#define TOKEN(kind) STOP_AT_THE_END; if (!LIKELY(end_token(t, kind, 1))) return NULL; goto next
#define SKIP STOP_AT_THE_END; t->start = t->at; goto next
#define END(state) STOP_AT_THE_END; return row_of(t->loop, state)

#define SIXTEEN(x) {x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x}
#define RUN(a, b, c, d, e, f, g, h) \
    {{SIXTEEN(a), SIXTEEN(c), SIXTEEN(e), SIXTEEN(g)}, \
     {SIXTEEN(b - a), SIXTEEN(d - c), SIXTEEN(f - e), SIXTEEN(h - g)}}
/* clang-format on */

#endif
