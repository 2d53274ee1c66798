/* Links a module's tables into rows. Every index is checked here, and so nowhere else. */

#define AS_OBJECT_FIELD(name) PyObject *name;
typedef struct {
    TABLES(AS_OBJECT_FIELD)
} Tables;

static int damaged(void)
{
    if (!PyErr_Occurred()) PyErr_SetString(PyExc_ValueError, "the tables are damaged");
    return -1;
}

static void *allocate(size_t count, size_t size)
{
    void *memory = PyMem_Calloc(count ? count : 1, size);
    return memory ? memory : PyErr_NoMemory();
}

/* A number from 0 up to a bound, or -1 with an error. */
static int below(PyObject *number, Py_ssize_t bound)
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
    if (last < 0 || !(loop->codes = allocate((loop->last = Py_MAX(255, last)) + 1, 2))) return -1;
    for (int character = 0, range = 0; character <= (int)loop->last; character++) {
        if (character == next) {
            code = below(item(t->range_codes, range++), loop->end_code);
            next = range < ranges ? below(item(t->range_starts, range), 0x110000) : INT_MAX;
            if (code < 0 || next <= character) return damaged();
        }
        loop->codes[character] = (uint16_t)code;
    }
    return 0;
}

static int add_action(const Loop *loop, Rule *rule, PyObject *pair)
{
    static const char *const names[] = {ACTIONS(AS_NAME)};
    PyObject *name = item(pair, 0);
    int action = 0, mode = 0;
    if (!name || !PyUnicode_Check(name)) return damaged();
    while (action < DO_unknown && PyUnicode_CompareWithASCIIString(name, names[action])) action++;
    if ((action == DO_push || action == DO_goto) && (mode = below(item(pair, 1), loop->modes)) < 0)
        return -1;
    if (action == DO_push || action == DO_goto || action == DO_pop) {
        if (rule->changes == CHANGES) action = DO_unknown;
        else rule->change[rule->changes].action = action, rule->change[rule->changes++].mode = mode;
    }
    rule->actions |= 1u << action;
    return 0;
}

static int link_rules(Loop *loop, const Tables *t)
{
    PyObject *numbers = PyDict_New();
    int kinds = length_of(loop->kinds), status = numbers ? 0 : -1;
    for (int kind = 0; !status && kind < kinds; kind++) {
        PyObject *number = PyLong_FromLong(kind);
        status = number ? PyDict_SetItem(numbers, item(loop->kinds, kind), number) : -1;
        Py_XDECREF(number);
    }
    loop->rule_count = length_of(t->rules), loop->error_kind = kinds - 1, loop->indent_kind = -1;
    if (!status && !(loop->rules = allocate(loop->rule_count, sizeof(Rule)))) status = -1;
    for (int number = 0; !status && number < loop->rule_count; number++) {
        Rule *rule = &loop->rules[number];
        PyObject *kind = PyObject_GetAttrString(item(t->rules, number), "kind");
        PyObject *actions = kind ? PyObject_GetAttrString(item(t->rules, number), "actions") : NULL;
        if (!actions || (rule->kind = below(PyDict_GetItem(numbers, kind), kinds)) < 0) status = -1;
        for (int at = 0; !status && at < length_of(actions); at++)
            status = add_action(loop, rule, item(actions, at));
        if (!status && HAS(rule, newline) && (loop->indent_kind = kinds - 3) < 0) status = damaged();
        Py_XDECREF(kind);
        Py_XDECREF(actions);
    }
    Py_XDECREF(numbers);
    return status || loop->rule_count ? status : damaged();
}

static int link_row(const Loop *loop, Row *row, PyObject *moves, PyObject *accept)
{
    int printable = 0;
    uint8_t loops[256];
    memset(row->yields, NOT_PLAIN, SITUATIONS);
    for (int code = 0; code <= loop->end_code; code++) {
        int target = below(item(moves, code), code < loop->end_code ? loop->states : SLOW_STATE + 1);
        if (target < 0 || (target && row->state <= SLOW_STATE)) return damaged();
        if (target) row->next[code] = row_of(loop, target);
    }
    for (int character = 1; character < 255; character++)
        loops[character] = row->next[loop->codes[character]] == row;
    for (int character = ' '; character <= '~'; character++) printable += loops[character];
    if (printable >= 80 || loops[' ']) { /* Names and numbers are too short to gain. */
        if (!(row->run = allocate(1, sizeof(Run)))) return -1;
        describe_run(row->run, loops);
    }
    if ((row->final = row->accept = below(accept, INT32_MAX)) < 0) return -1;
    if (row->accept && row->accept < loop->rule_count) {
        const Rule *rule = &loop->rules[row->accept];
        row->kind = rule->kind;
        if (!rule->actions) row->yields[0] = row->yields[1] = 1;
        if (rule->actions == 1u << DO_skip)
            for (int situation = 0; situation < AFTER_MORE; situation++) row->yields[situation] = situation & 1;
    }
    return 0;
}

static int link_accept_by_next(const Loop *loop, Row *row, PyObject *accepts)
{
    if (!(row->accept_by_next = allocate(loop->end_code + 1, sizeof(int32_t)))) return -1;
    for (int code = 0; code <= loop->end_code; code++)
        if ((row->final = row->accept_by_next[code] = below(item(accepts, code), INT32_MAX)) < 0)
            return -1;
    return 0;
}

static int by_accept(const void *one, const void *other)
{
    return *(const int32_t *)one - *(const int32_t *)other;
}

static int link_lookaround(const Loop *loop, Row *row, PyObject *description)
{
    PyObject *targets = item(description, 2), *accept, *state;
    Lookaround *test = row->lookaround = allocate(1, sizeof(Lookaround));
    if (!test || !targets || !PyDict_Check(targets) || row->accept
        || (test->entry = below(item(description, 0), loop->entries)) < 0
        || (test->behind = below(item(description, 1), INT32_MAX)) < 0
        || !(test->targets = allocate(PyDict_GET_SIZE(targets), sizeof *test->targets)))
        return damaged();
    for (Py_ssize_t at = 0; PyDict_Next(targets, &at, &accept, &state); test->count++)
        if ((test->targets[test->count].accept = below(accept, INT32_MAX)) < 0
            || (test->targets[test->count].state = below(state, loop->states)) < 0)
            return -1;
    qsort(test->targets, test->count, sizeof *test->targets, by_accept);
    return 0;
}

static int link_each(const Loop *loop, PyObject *by_state, int (*link)(const Loop *, Row *, PyObject *))
{
    PyObject *key, *value;
    if (!PyDict_Check(by_state)) return damaged();
    for (Py_ssize_t at = 0; PyDict_Next(by_state, &at, &key, &value);) {
        int state = below(key, loop->states);
        if (state < 0 || link(loop, row_of(loop, state), value) < 0) return -1;
    }
    return 0;
}

static int link_tables(Loop *loop, const Tables *t)
{
    int state;
    loop->states = length_of(t->moves), loop->entries = length_of(t->starts);
    if (!PyTuple_Check(t->kinds) || loop->states <= SLOW_STATE
        || (loop->binary = below(t->binary, 2)) < 0 || (loop->modes = below(t->modes, INT_MAX / 2)) < 0
        || (loop->end_code = below(t->end_code, UINT16_MAX)) < 0)
        return damaged();
    Py_ssize_t width = loop->end_code + 1;
    loop->kinds = new_reference(t->kinds);
    loop->row_size = sizeof(Row) + width * sizeof(Row *);
    if (link_codes(loop, t) || link_rules(loop, t)
        || !(loop->rows = allocate(loop->states, loop->row_size))
        || !(loop->starts = allocate(loop->entries * width, sizeof(Row *))))
        return -1;
    for (state = 0; state < loop->states; state++) {
        row_of(loop, state)->state = state;
        if (link_row(loop, row_of(loop, state), item(t->moves, state), item(t->accepts, state)))
            return -1;
    }
    if (link_each(loop, t->accepts_by_next, link_accept_by_next)
        || link_each(loop, t->lookarounds, link_lookaround))
        return -1;
    for (state = 0; state < loop->states; state++) {
        Row *row = row_of(loop, state);
        if (row->final >= loop->rule_count) row->final = 0;
        row->valid = row->final && !HAS(&loop->rules[row->final], error);
    }
    for (Py_ssize_t at = 0; at < loop->entries * width; at++) {
        if ((state = below(item(item(t->starts, at / width), at % width), loop->states)) < 0) return -1;
        loop->starts[at] = row_of(loop, state);
        loop->looks_behind |= loop->starts[at] != loop->starts[at - at % width];
    }
    if ((state = below(t->whole_start, loop->states)) < 0) return -1;
    loop->whole_start = row_of(loop, state);
    return 0;
}

static void free_tables(Loop *loop)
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
}
