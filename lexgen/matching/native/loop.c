/* One match over the known states, with backing up and lookaround. */
#include "lazy.h"

int32_t search_symbol(const Table *table, Py_UCS4 character)
{
    Py_ssize_t low = 0, high = table->ranges;
    while (high - low > 1) {
        Py_ssize_t middle = (low + high) / 2;
        if (character < (Py_UCS4)table->bounds[middle]) {
            high = middle;
        } else {
            low = middle;
        }
    }
    return table->owners[low];
}

static inline int32_t symbol_at(const Matcher *m, Py_ssize_t at)
{
    if (at < 0 || at >= m->stop) {
        return m->table->width - 1;
    }
    Py_UCS4 character = PyUnicode_READ(m->kind, m->data, at);
    return character < 256 ? m->table->latin[character] : search_symbol(m->table, character);
}

static inline const Row *known(const Rows *rows, Py_ssize_t number)
{
    return number < rows->size ? rows->rows[number] : NULL;
}

static PyObject *pair(Py_ssize_t offset, int32_t number)
{
    return PyLong_FromLongLong((long long)offset << NUMBER_BITS | number);
}

/* FOUND if an earlier attempt has passed here. Its match then replaces a shorter one. */
static int recall(const Matcher *m, Py_ssize_t at, int32_t state, Match *match)
{
    PyObject *key = pair(at, state);
    PyObject *earlier = key ? PyDict_GetItemWithError(m->memo, key) : NULL; /* Borrowed. */
    Py_XDECREF(key);
    if (!earlier) {
        return PyErr_Occurred() ? FAILED : UNKNOWN;
    }
    long long both = PyLong_AsLongLong(earlier);
    if (both % MAX_NUMBER && both >> NUMBER_BITS >= at) {
        *match = (Match){(int32_t)(both % MAX_NUMBER), (Py_ssize_t)(both >> NUMBER_BITS)};
    }
    return FOUND;
}

static int remember(Matcher *m, Py_ssize_t at, int32_t state, Match match)
{
    PyObject *key = pair(at, state), *value = pair(match.end, match.rule);
    int status = key && value ? PyDict_SetItem(m->memo, key, value) : FAILED;
    Py_XDECREF(key);
    Py_XDECREF(value);
    return status;
}

static int run(Matcher *m, int32_t entry, Py_ssize_t at, int depth, Match *found);

static int look_around(Matcher *m, const Row *row, Py_ssize_t at, int depth, int32_t *state)
{
    Match inner = {0, 0};
    int status = at < row->behind ? FOUND : run(m, row->entry, at - row->behind, depth + 1, &inner);
    for (int branch = 0; status == FOUND && branch < row->count; branch++) {
        if (row->cells[branch].accept == inner.rule) {
            *state = row->cells[branch].next;
            return FOUND;
        }
    }
    return status == FAILED ? FAILED : UNKNOWN;
}

/* One attempt, which reads up to *reach. Given its own `result`, it notes that in the memo. */
static int attempt(Matcher *m, int32_t state, Py_ssize_t at, int depth, const Match *result,
                   Match *match, Py_ssize_t *reach)
{
    Py_ssize_t mark = depth > 1 ? at : (at | (STRIDE - 1)) + 1;
    *match = (Match){0, at};
    while (state) {
        const Row *row = known(&m->table->states, state);
        int status = row ? FOUND : UNKNOWN;
        if (row && at == mark) {
            mark = (at | (STRIDE - 1)) + 1;
            if (PyDict_GET_SIZE(m->memo) && (status = recall(m, at, state, match)) != UNKNOWN) {
                return status;
            }
            *reach = at;
            status =
                result && (depth || at > result->end) ? remember(m, at, state, *result) : FOUND;
        }
        if (status == FOUND && row->entry >= 0) {
            status = look_around(m, row, at, depth, &state);
        } else if (status == FOUND) {
            Cell cell = row->cells[symbol_at(m, at)];
            if (cell.accept) {
                *match = (Match){cell.accept, at};
            }
            state = at < m->stop ? cell.next : 0;
            at++;
            m->steps++;
        }
        if (status != FOUND) {
            return status;
        }
    }
    return FOUND;
}

/* The last accept from an entry, inside so many lookarounds. */
static int run(Matcher *m, int32_t entry, Py_ssize_t at, int depth, Match *found)
{
    const Row *starts = known(&m->table->starts, entry);
    if (!starts || depth > MAX_NESTING) {
        return UNKNOWN;
    }
    int32_t state = starts->cells[symbol_at(m, at - 1)].next;
    Py_ssize_t reach = -1; /* The last mark that was new to the memo. */
    int status = attempt(m, state, at, depth, NULL, found, &reach);
    if (status == FOUND && reach > (depth ? -1 : found->end)) { /* Another may come this way. */
        Match again;
        status = attempt(m, state, at, depth, found, &again, &reach);
    }
    return status;
}

int next_unskipped(Matcher *m, int32_t mode, Py_ssize_t *at, Match *found)
{
    if (m->generation != m->table->generation) {
        m->generation = m->table->generation;
        PyDict_Clear(m->memo);
    }
    int status;
    while ((status = run(m, mode, *at, 0, found)) == FOUND && found->end > *at
           && role_of(m, found->rule) == SKIP) {
        *at = found->end;
    }
    return status;
}
