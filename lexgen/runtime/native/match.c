/* The longest match, with backing up and lookaround, as runtime/matching/matcher.py defines it.
 *
 * Nothing here touches a Python object. A function fails, with -1 or NULL, if it needs text that it
 * does not have, or memory; the slow path then takes over.
 */
#include "native.h"

enum { MAX_NESTING = 250 };

static MemoEntry *memo_slot(MemoEntry *memo, size_t size, uint64_t key)
{
    size_t at = (size_t)(key * 0x9E3779B97F4A7C15u >> 32) & (size - 1);
    while (memo[at].key && memo[at].key != key) {
        at = (at + 1) & (size - 1);
    }
    return &memo[at];
}

static int memoize(Matcher *m, uint64_t key, Match match)
{
    if (2 * m->memo_used >= m->memo_size) {
        size_t size = m->memo_size ? 2 * m->memo_size : 64;
        MemoEntry *memo = PyMem_RawCalloc(size, sizeof *memo);
        if (!memo) {
            return -1;
        }
        for (size_t at = 0; at < m->memo_size; at++) {
            if (m->memo[at].key) {
                *memo_slot(memo, size, m->memo[at].key) = m->memo[at];
            }
        }
        PyMem_RawFree(m->memo);
        m->memo = memo;
        m->memo_size = size;
    }
    *memo_slot(m->memo, m->memo_size, key) = (MemoEntry){key, match};
    m->memo_used++;
    return 0;
}

static int note_passing(Matcher *m, uint64_t key)
{
    if (m->passed_used == m->passed_size) {
        uint64_t *passed = PyMem_RawRealloc(m->passed, (2 * m->passed_size + 64) * sizeof *passed);
        if (!passed) {
            return -1;
        }
        m->passed = passed;
        m->passed_size = 2 * m->passed_size + 64;
    }
    m->passed[m->passed_used++] = key;
    return 0;
}

/* A handler may use this matcher too, so the attempts under way are put aside. */
static int handle_signals(Matcher *m)
{
    uint64_t *passed = m->passed;
    size_t size = m->passed_size, used = m->passed_used;
    PyThreadState *released = m->released;
    if (released) {
        PyEval_RestoreThread(released);
    }
    m->passed = NULL;
    m->passed_size = m->passed_used = 0;
    m->released = NULL;
    int status = PyErr_CheckSignals();
    PyMem_RawFree(m->passed);
    m->passed = passed;
    m->passed_size = size;
    m->passed_used = used;
    m->interrupted = status < 0;
    if (released) {
        m->released = PyEval_SaveThread();
    }
    return status;
}

static inline int tick(Matcher *m)
{
    return ++m->ticks % (1 << 17) ? 0 : handle_signals(m);
}

static const Row *look_around(Matcher *m, const Row *row, Py_ssize_t at, int depth)
{
    while (row->lookaround) {
        const Lookaround *test = row->lookaround;
        Match found = {0, 0, 0, 0};
        if (at >= test->behind
            && (depth == MAX_NESTING
                || run_dfa(m, test->entry, at - test->behind, depth + 1, &found))) {
            return NULL;
        }
        const Branch key = {found.rule, 0};
        const Branch *target =
            bsearch(&key, test->targets, test->count, sizeof *test->targets, by_accept);
        if (!target) {
            return NULL;
        }
        row = row_of(m->loop, target->state);
    }
    return row;
}

SPECIALISED int run_dfa_as(Matcher *m, int width, int entry, Py_ssize_t at, int depth, Match *found)
{
    const Loop *loop = m->loop;
    const void *data = m->block->view.data;
    const Py_ssize_t start = at, stop = m->stop;
    const size_t first_passed = m->passed_used;
    const Row *row = first_row(loop, data, width, entry, at), *next;
    Py_ssize_t mark = depth > 1 ? at : (at | (STRIDE - 1)) + 1;
    Match match = {at, at, 0, 0};
    for (;; row = next, at++) {
        if (at == mark) {
            uint64_t key = (uint64_t)at * loop->states + row->state + 1;
            const MemoEntry *earlier = m->memo ? memo_slot(m->memo, m->memo_size, key) : NULL;
            if (earlier && earlier->key) {
                if (earlier->match.rule && earlier->match.end >= at) {
                    match = earlier->match;
                }
                match.stop = earlier->match.stop;
                match.state = earlier->match.state;
                break;
            }
            if (note_passing(m, key) || tick(m)) {
                return -1;
            }
            mark = (at | (STRIDE - 1)) + 1;
        }
        if (at >= stop && !m->final) {
            return -1;
        }
        if (row->lookaround && !(row = look_around(m, row, at, depth))) {
            return -1;
        }
        int code = at < stop ? code_at(loop, data, width, at) : loop->end_code;
        int accept = row->accept_by_next ? row->accept_by_next[code] : row->accept;
        if (accept) {
            match.rule = accept;
            match.end = at;
        }
        if (!(next = row->next[code]) || next->state == SLOW_STATE) {
            match.stop = at;
            match.state = row->state;
            break;
        }
    }
    m->steps += at - start + 1;
    const int is_read_again = match.end - start > STRIDE && match.rule < loop->rule_count
                              && loop->rules[match.rule].keeps;
    for (; m->passed_used > first_passed; m->passed_used--) {
        uint64_t key = m->passed[m->passed_used - 1];
        Py_ssize_t offset = (Py_ssize_t)((key - 1) / loop->states);
        if (!depth && offset <= match.end && !is_read_again) {
            continue; /* The next token starts after this. */
        }
        if (memoize(m, key, match)) {
            return -1;
        }
        m->memo_end = Py_MAX(m->memo_end, offset);
    }
    *found = match;
    return 0;
}

/* Run the DFA from one of its entries, inside so many lookarounds. */
INTERNAL int run_dfa(Matcher *m, int entry, Py_ssize_t at, int depth, Match *found)
{
    int width = m->block->view.width;
    if (!depth) {
        m->passed_used = 0;
    }
    if (tick(m)) {
        return -1;
    }
    if (width == 1) {
        return run_dfa_as(m, 1, entry, at, depth, found);
    }
    return width == 2 ? run_dfa_as(m, 2, entry, at, depth, found)
                      : run_dfa_as(m, 4, entry, at, depth, found);
}

/* The match of a rule, or none. */
INTERNAL int longest_match(Matcher *m, int entry, Py_ssize_t at, Match *found)
{
    return run_dfa(m, entry, at, 0, found) || found->rule >= m->loop->rule_count ? -1 : 0;
}
