/* Links the NFA for captures. Every index is checked here, and so nowhere else. */
#include "native.h"

/* Whether every so many items of a tuple, up to its last, are numbers below a bound. */
static int are_below(PyObject *numbers, int stride, Py_ssize_t bound)
{
    int fits = PyTuple_GET_SIZE(numbers) % stride == 0;
    for (Py_ssize_t at = stride - 1; fits && at < PyTuple_GET_SIZE(numbers); at += stride) {
        fits = below(PyTuple_GET_ITEM(numbers, at), bound) >= 0;
    }
    return fits;
}

static int link_move(const Loop *loop, const Captures *captures, Move *move, PyObject *source)
{
    PyObject *test;
    int type;
    if (!PyTuple_Check(source)
        || !PyArg_ParseTuple(source, "iSiO!", &type, &test, &move->target, &PyTuple_Type,
                             &move->slots)) {
        return 0;
    }
    Py_ssize_t width = loop->end_code + 1;
    Py_ssize_t size = type == MOVE_step ? width : type == MOVE_look ? width * width : 0;
    move->type = type;
    move->test = size ? PyBytes_AS_STRING(test) : NULL;
    return type >= 0 && type <= MOVE_lookaround && PyBytes_GET_SIZE(test) == size
           && move->target >= 0 && move->target < captures->states
           && are_below(move->slots, 1, captures->slots);
}

static int link_moves(const Loop *loop, Captures *captures, PyObject *states)
{
    if (!(captures->firsts = allocate(captures->states + 1, sizeof(Py_ssize_t)))) {
        return 0;
    }
    for (Py_ssize_t state = 0; state < captures->states; state++) {
        PyObject *moves = PyTuple_GET_ITEM(states, state);
        captures->firsts[state + 1] =
            captures->firsts[state] + (PyTuple_Check(moves) ? PyTuple_GET_SIZE(moves) : 0);
    }
    int fits = !!(captures->moves = allocate(captures->firsts[captures->states], sizeof(Move)));
    for (Py_ssize_t state = 0; fits && state < captures->states; state++) {
        for (Py_ssize_t at = captures->firsts[state]; fits && at < captures->firsts[state + 1];
             at++) {
            PyObject *move =
                PyTuple_GET_ITEM(PyTuple_GET_ITEM(states, state), at - captures->firsts[state]);
            fits = link_move(loop, captures, &captures->moves[at], move);
        }
    }
    return fits;
}

static int check_groups(const Loop *loop, const Captures *captures)
{
    int fits = PyTuple_GET_SIZE(captures->groups) == loop->rule_count;
    for (int rule = 0; fits && rule < loop->rule_count; rule++) {
        PyObject *group = PyTuple_GET_ITEM(captures->groups, rule), *state, *names;
        fits = PyTuple_Check(group) && PyArg_ParseTuple(group, "OO!", &state, &PyTuple_Type, &names)
               && below(state, captures->states) >= 0 && are_below(names, 2, captures->slots - 1);
    }
    return fits;
}

INTERNAL void free_captures(Captures *captures)
{
    Py_XDECREF(captures->source);
    PyMem_Free(captures->moves);
    PyMem_Free(captures->firsts);
}

INTERNAL PyObject *loop_link_captures(PyObject *self, PyObject *arguments)
{
    Loop *loop = (Loop *)self;
    Captures captures = {0};
    PyObject *states;
    if (!PyArg_ParseTuple(arguments, "O!O!i", &PyTuple_Type, &states, &PyTuple_Type,
                          &captures.groups, &captures.slots)) {
        return NULL;
    }
    captures.source = new_reference(arguments);
    captures.states = PyTuple_GET_SIZE(states);
    if (loop->captures.source || captures.slots < 0 || !link_moves(loop, &captures, states)
        || !check_groups(loop, &captures)) {
        free_captures(&captures);
        return PyErr_Occurred() ? NULL : PyErr_Format(PyExc_ValueError, "the tables are damaged");
    }
    loop->captures = captures;
    Py_RETURN_NONE;
}
