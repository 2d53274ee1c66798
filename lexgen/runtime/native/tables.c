/* Links a module's tables into rows. Every index is checked here, and so nowhere else. */
#include "native.h"

static int damaged(void)
{
    if (!PyErr_Occurred()) {
        PyErr_SetString(PyExc_ValueError, "the tables are damaged");
    }
    return -1;
}

/* A number from 0 up to a bound, or -1 with an error. */
INTERNAL int below(PyObject *number, Py_ssize_t bound)
{
    long value = number && PyLong_Check(number) ? PyLong_AsLong(number) : -1;
    return value >= 0 && value < bound ? (int)value : damaged();
}

static int length_of(PyObject *table)
{
    return table && (PyList_Check(table) || PyTuple_Check(table)) ? (int)Py_SIZE(table) : 0;
}

static PyObject *item(PyObject *table, Py_ssize_t index)
{
    return index < length_of(table) ? PySequence_Fast_GET_ITEM(table, index) : NULL;
}

static int link_codes(Loop *loop, const Tables *t)
{
    int ranges = length_of(t->range_starts), next = below(item(t->range_starts, 0), 1), code = 0;
    int last = next ? -1 : below(item(t->range_starts, ranges - 1), 0x110000);
    loop->last = Py_MAX(255, last);
    if (last < 0 || !(loop->codes = allocate(loop->last + 1, sizeof *loop->codes))) {
        return -1;
    }
    for (int character = 0, range = 0; character <= (int)loop->last; character++) {
        if (character == next) {
            code = below(item(t->range_codes, range++), loop->end_code);
            next = range < ranges ? below(item(t->range_starts, range), 0x110000) : INT_MAX;
            if (code < 0 || next <= character) {
                return damaged();
            }
        }
        loop->codes[character] = (uint16_t)code;
    }
    return 0;
}

/* The place of a text in a list of names, or their count. */
static int index_of(PyObject *text, const char *const *names, int count)
{
    int at = 0;
    while (at < count && PyUnicode_CompareWithASCIIString(text, names[at])) {
        at++;
    }
    return at;
}

static int add_change(const Loop *loop, Rule *rule, int action, PyObject *argument)
{
    int mode = action == DO_pop ? 0 : below(argument, loop->modes);
    if (mode < 0 || rule->changes == CHANGES) {
        return damaged();
    }
    rule->pops += action == DO_pop;
    rule->change[rule->changes++] = (Change){action, mode};
    return 0;
}

static int add_action(const Loop *loop, Rule *rule, PyObject *pair)
{
    static const char *const names[] = {ACTIONS(AS_NAME)};
    PyObject *name = item(pair, 0);
    if (!name || !PyUnicode_Check(name)) {
        return damaged();
    }
    int action = index_of(name, names, ACTION_COUNT);
    rule->fails |= action == DO_error; /* That matters for whole texts too. */
    if (rule->effort == EFFORT_SLOW) {
        return 0;
    }
    switch (action) {
    case DO_skip:
        rule->skips = 1;
        return 0;
    case DO_more:
        rule->joins = 1;
        return 0;
    case DO_error:
        return 0;
    case DO_capture:
        rule->captures = 1;
        return 0;
    case DO_newline:
        rule->ends_line = 1;
        return has_layout(loop) ? 0 : damaged();
    case DO_push:
    case DO_pop:
    case DO_goto:
        return add_change(loop, rule, action, item(pair, 1));
    case DO_keep:
    case DO_give_back:
    case DO_keep_match:
        rule->keeps = 1;
        rule->cut = action;
        rule->by = below(item(pair, 1), action == DO_keep_match ? loop->entries : INT_MAX);
        return rule->by < 0 ? -1 : 0;
    default:
        return damaged();
    }
}

/* The numbers of the kinds by their names. */
static PyObject *link_kinds(Loop *loop)
{
    static const char *const names[] = {KINDS(AS_NAME)};
    PyObject *numbers = PyDict_New();
    for (int own = 0; own < KIND_COUNT; own++) {
        loop->own_kinds[own] = -1;
    }
    for (int kind = 0; numbers && kind < length_of(loop->kinds); kind++) {
        PyObject *name = item(loop->kinds, kind), *number = PyLong_FromLong(kind);
        int own = PyUnicode_Check(name) ? index_of(name, names, KIND_COUNT) : KIND_COUNT;
        if (own < KIND_COUNT) {
            loop->own_kinds[own] = kind;
        }
        if (!number || PyDict_SetItem(numbers, name, number)) {
            Py_CLEAR(numbers);
        }
        Py_XDECREF(number);
    }
    return numbers;
}

static int link_rule(const Loop *loop, Rule *rule, PyObject *source, PyObject *kind_numbers)
{
    static const char *const names[] = {RULE_FIELDS(AS_NAME)};
    PyObject *kind = PyObject_GetAttrString(source, names[RULE_kind]);
    PyObject *effort = kind ? PyObject_GetAttrString(source, names[RULE_effort]) : NULL;
    PyObject *actions = effort ? PyObject_GetAttrString(source, names[RULE_actions]) : NULL;
    rule->kind = actions ? below(PyDict_GetItem(kind_numbers, kind), INT_MAX) : -1;
    int status = rule->kind < 0 || (rule->effort = below(effort, EFFORT_COUNT)) < 0 ? -1 : 0;
    for (int at = 0; !status && at < length_of(actions); at++) {
        status = add_action(loop, rule, item(actions, at));
    }
    Py_XDECREF(kind);
    Py_XDECREF(effort);
    Py_XDECREF(actions);
    return status;
}

static int link_rules(Loop *loop, const Tables *t)
{
    PyObject *kind_numbers = link_kinds(loop);
    loop->rule_count = length_of(t->rules);
    loop->rules = allocate(loop->rule_count, sizeof(Rule));
    int is_sound =
        kind_numbers && loop->rules && loop->rule_count && loop->own_kinds[KIND_ERROR] >= 0;
    int status = is_sound ? 0 : damaged();
    for (int number = 0; !status && number < loop->rule_count; number++) {
        status = link_rule(loop, &loop->rules[number], item(t->rules, number), kind_numbers);
    }
    Py_XDECREF(kind_numbers);
    return status;
}

static int link_after(Loop *loop, const Tables *t)
{
    int kinds = length_of(loop->kinds);
    if ((loop->rule_sets = below(t->rule_sets, INT_MAX / ENTRY_GROUPS)) < loop->modes
        || !(loop->after = allocate(kinds, sizeof *loop->after))) {
        return damaged();
    }
    for (int kind = 0; kind < kinds; kind++) {
        loop->after[kind] = below(item(t->after, kind), loop->rule_sets - loop->modes + 1);
        if (loop->after[kind] < 0) {
            return -1;
        }
        loop->looks_back |= loop->after[kind] > 0;
    }
    return 0;
}

/* Say in which situations a match that ends in a row needs nothing but its kind. */
static void link_yields(const Loop *loop, Row *row, const Rule *rule)
{
    row->kind = rule->kind | (rule->skips ? IS_SKIPPED : 0);
    row->after = rule->skips ? -1 : loop->after[rule->kind];
    if (rule->effort > EFFORT_MODAL) {
        return;
    }
    for (int situation = 0; situation < (rule->skips ? AFTER_MORE : AT_LINE_START); situation++) {
        row->yields[situation] =
            (rule->skips ? situation & 1 : 1) + (rule->effort == EFFORT_MODAL ? CHANGES_MODE : 0);
    }
}

static int link_row(const Loop *loop, Row *row, PyObject *moves, PyObject *accept)
{
    int printable = 0;
    uint8_t loops[256];
    memset(row->yields, NOT_PLAIN, SITUATIONS);
    for (int code = 0; code <= loop->end_code; code++) {
        int target = below(item(moves, code), code < loop->end_code ? loop->states : FIRST_STATE);
        if (target < 0 || (target && row->state <= SLOW_STATE)) {
            return damaged();
        }
        if (target) {
            row->next[code] = row_of(loop, target);
        }
    }
    for (int character = 1; character < 255; character++) {
        loops[character] = row->next[loop->codes[character]] == row;
    }
    for (int character = ' '; character <= '~'; character++) {
        printable += loops[character];
    }
    if (printable >= 80 || loops[' ']) { /* Names and numbers are too short to gain. */
        if (!(row->run = allocate(1, sizeof(Run)))) {
            return -1;
        }
        describe_run(row->run, loops);
    }
    if ((row->final = row->accept = below(accept, INT32_MAX)) < 0) {
        return -1;
    }
    if (row->accept && row->accept < loop->rule_count) {
        link_yields(loop, row, &loop->rules[row->accept]);
    }
    return 0;
}

static int link_accept_by_next(const Loop *loop, Row *row, PyObject *accepts)
{
    if (!(row->accept_by_next = allocate(loop->end_code + 1, sizeof(int32_t)))) {
        return -1;
    }
    for (int code = 0; code <= loop->end_code; code++) {
        if ((row->final = row->accept_by_next[code] = below(item(accepts, code), INT32_MAX)) < 0) {
            return -1;
        }
    }
    return 0;
}

INTERNAL int by_accept(const void *one, const void *other)
{
    return ((const Branch *)one)->accept - ((const Branch *)other)->accept;
}

static int link_lookaround(const Loop *loop, Row *row, PyObject *description)
{
    PyObject *targets = item(description, 2), *accept, *state;
    Lookaround *test = row->lookaround = allocate(1, sizeof(Lookaround));
    if (!test || !targets || !PyDict_Check(targets) || row->accept
        || (test->entry = below(item(description, 0), loop->entries)) < 0
        || (test->behind = below(item(description, 1), INT32_MAX)) < 0
        || !(test->targets = allocate(PyDict_GET_SIZE(targets), sizeof *test->targets))) {
        return damaged();
    }
    for (Py_ssize_t at = 0; PyDict_Next(targets, &at, &accept, &state); test->count++) {
        if ((test->targets[test->count].accept = below(accept, INT32_MAX)) < 0
            || (test->targets[test->count].state = below(state, loop->states)) < 0) {
            return -1;
        }
    }
    qsort(test->targets, test->count, sizeof *test->targets, by_accept);
    return 0;
}

static int link_each(const Loop *loop, PyObject *by_state,
                     int (*link)(const Loop *, Row *, PyObject *))
{
    PyObject *key, *value;
    if (!PyDict_Check(by_state)) {
        return damaged();
    }
    for (Py_ssize_t at = 0; PyDict_Next(by_state, &at, &key, &value);) {
        int state = below(key, loop->states);
        if (state < 0 || link(loop, row_of(loop, state), value) < 0) {
            return -1;
        }
    }
    return 0;
}

/* FNV-1a over all that a direct walk has built in, as emit/direct.py computes it. */
static uint64_t fingerprint(const Loop *loop)
{
    const uint64_t prime = 0x100000001B3u;
    uint64_t hash = 0xCBF29CE484222325u;
    for (Py_UCS4 character = 0; character <= loop->last; character++) {
        if (!character || loop->codes[character] != loop->codes[character - 1]) {
            hash = ((hash ^ character) * prime ^ loop->codes[character]) * prime;
        }
    }
    hash = ((hash ^ (uint64_t)loop->states) * prime ^ (uint64_t)loop->end_code) * prime;
    hash = ((hash ^ (uint64_t)loop->looks_behind) * prime ^ (uint64_t)loop->binary) * prime;
    for (Py_ssize_t at = 0; at < (Py_ssize_t)loop->entries * (loop->end_code + 1); at++) {
        hash = (hash ^ (uint64_t)loop->starts[at]->state) * prime;
    }
    for (int state = 0; state < loop->states; state++) {
        const Row *row = row_of(loop, state);
        hash = (hash ^ (uint64_t)(row->yields[0] == 1 ? row->kind + 2 : !row->yields[0])) * prime;
        for (int code = 0; code <= loop->end_code; code++) {
            const Row *next = row->next[code];
            hash = (hash ^ (uint64_t)(next ? next->state : 0)) * prime;
        }
    }
    return hash;
}

INTERNAL int link_tables(Loop *loop, const Tables *t)
{
    int state;
    loop->states = length_of(t->moves);
    loop->entries = length_of(t->starts);
    if (!PyTuple_Check(t->kinds) || loop->states <= SLOW_STATE
        || (loop->binary = below(t->binary, 2)) < 0 || (loop->modes = below(t->modes, INT_MAX)) < 0
        || (loop->end_code = below(t->end_code, UINT16_MAX)) < 0) {
        return damaged();
    }
    Py_ssize_t width = loop->end_code + 1;
    loop->kinds = new_reference(t->kinds);
    loop->row_size = sizeof(Row) + width * sizeof(Row *);
    if (link_codes(loop, t) || link_rules(loop, t) || link_after(loop, t)
        || !(loop->rows = allocate(loop->states, loop->row_size))
        || !(loop->starts = allocate(loop->entries * width, sizeof(Row *)))) {
        return -1;
    }
    for (state = 0; state < loop->states; state++) {
        row_of(loop, state)->state = state;
        if (link_row(loop, row_of(loop, state), item(t->moves, state), item(t->accepts, state))) {
            return -1;
        }
    }
    if (link_each(loop, t->accepts_by_next, link_accept_by_next)
        || link_each(loop, t->lookarounds, link_lookaround)) {
        return -1;
    }
    for (state = 0; state < loop->states; state++) {
        Row *row = row_of(loop, state);
        if (row->final >= loop->rule_count) {
            row->final = 0;
        }
        row->valid = row->final && !loop->rules[row->final].fails;
    }
    for (Py_ssize_t at = 0; at < loop->entries * width; at++) {
        if ((state = below(item(item(t->starts, at / width), at % width), loop->states)) < 0) {
            return -1;
        }
        loop->starts[at] = row_of(loop, state);
        loop->looks_behind |= loop->starts[at] != loop->starts[at - at % width];
    }
    if ((state = below(t->whole_start, loop->states)) < 0) {
        return -1;
    }
    loop->looks_back |= loop->looks_behind;
    loop->whole_start = row_of(loop, state);
    loop->is_direct = FINGERPRINT != 0 && fingerprint(loop) == FINGERPRINT;
    return 0;
}

INTERNAL void free_tables(Loop *loop)
{
    for (int state = 0; loop->rows && state < loop->states; state++) {
        Row *row = row_of(loop, state);
        PyMem_Free(row->run);
        PyMem_Free(row->accept_by_next);
        PyMem_Free(row->lookaround ? row->lookaround->targets : NULL);
        PyMem_Free(row->lookaround);
    }
    PyMem_Free(loop->codes);
    PyMem_Free(loop->rows);
    PyMem_Free(loop->starts);
    PyMem_Free(loop->rules);
    PyMem_Free(loop->after);
}
