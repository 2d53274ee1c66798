/* Lookahead: the methods of Scanner that run for each token. runtime/scanners/lookahead.py defines
 * them. */
#include "native.h"

/* Python may assign anything to these, so each is checked where it is used. */
typedef struct {
    PyObject_HEAD
    PyObject *_place, *_kinds, *_finder, *_tip, *_cursor;
    Py_ssize_t _memo_end;
    char _is_running;
    PyObject *spare; /* A place with no tokens. To fill it is cheaper than to make one. */
} Lookahead;

static const char *const calls[] = {LOOKAHEAD_CALLS(AS_NAME)};

/* Takes over the reference to an exception that a method has given. */
static void raise_given(PyObject *error)
{
    if (error) {
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
        Py_DECREF(error);
    }
}

/* Where the scanner stands, borrowed. NULL, with an exception, if it may not be used now. */
static inline Place *idle_place(const Lookahead *l)
{
    if (LIKELY(!l->_is_running && is_place(l->_place) && ((Place *)l->_place)->owner
               && ((Place *)l->_place)->previous)) {
        return (Place *)l->_place;
    }
    PyErr_SetString(PyExc_ValueError, l->_is_running ? "the scanner is already executing"
                                                     : "the scanner has no text");
    return NULL;
}

/* Link a place to its token, which is taken over, and to where the cursor stands now. */
static int link_place(Lookahead *l, Place *place, const Cursor *c, PyObject *token)
{
    Place *rest = (Place *)(l->spare ? l->spare : PyType_GenericAlloc(Py_TYPE(place), 0));
    l->spare = NULL;
    if (!rest) {
        Py_DECREF(token);
        return -1;
    }
    int is_skipped = is_token(token) && ((Token *)token)->skipped;
    if (rest->owner != place->owner) {
        Py_XSETREF(rest->owner, new_reference(place->owner));
    }
    rest->state = new_reference(c->state);
    rest->position = c->scan.matcher->block->base + c->end;
    rest->previous = new_reference(is_skipped ? place->previous : token);
    rest->token = new_reference(Py_None);
    rest->rest = new_reference(Py_None);
    Py_XSETREF(place->token, token);
    Py_XSETREF(place->rest, (PyObject *)rest);
    Py_CLEAR(l->_tip); /* These would hold all the places from theirs on. */
    Py_CLEAR(l->_finder);
    return 0;
}

/* Find the token after a place, if the cursor can. */
static int find_with_cursor(Lookahead *l, Place *place)
{
    if (place->rest != Py_None || !is_cursor(l->_cursor) || place->position < l->_memo_end) {
        return 0;
    }
    Cursor *c = (Cursor *)new_reference(l->_cursor);
    PyObject *token = token_after(c, place);
    int status = token ? link_place(l, place, c, token) : PyErr_Occurred() ? -1 : 0;
    if (!token && c->has_failed) {
        PyObject *error = take_exception();
        PyObject *done =
            PyObject_CallMethod((PyObject *)l, calls[CALL_fail], "NO", error, c->state);
        status = done ? 0 : -1;
        Py_XDECREF(done);
    }
    Py_DECREF(c);
    return status;
}

static inline int has_token(const Place *place)
{
    return place->token && place->token != Py_None && is_place(place->rest);
}

NOT_INLINED Place *find_token(Lookahead *l, Place *place, int is_taken)
{
    Py_INCREF(place);
    l->_is_running = 1;
    int status = find_with_cursor(l, place);
    if (!status && !has_token(place)) {
        PyObject *found = PyObject_CallMethod((PyObject *)l, calls[CALL_find], "i", is_taken);
        status = found ? 0 : -1;
        Py_XDECREF(found);
    }
    l->_is_running = 0;
    int is_found = !status && l->_place == (PyObject *)place && has_token(place);
    Py_DECREF(place);
    return is_found ? place : NULL;
}

/* The scanner's place, borrowed, once that has a token. NULL at the end, and after an exception. */
static inline Place *look_ahead(Lookahead *l, int is_taken)
{
    Place *place = idle_place(l);
    return !place || has_token(place) ? place : find_token(l, place, is_taken);
}

/* Step over the token of the scanner's place, and give it. */
static PyObject *take(Lookahead *l, Place *place)
{
    PyObject *token = place->token;
#ifndef Py_GIL_DISABLED
    if (Py_REFCNT(place) == 1 && !l->spare && !place->trivia) {
        PyObject *previous = place->previous, *state = place->state;
        l->_place = place->rest;
        place->previous = place->state = place->token = place->rest = NULL;
        l->spare = (PyObject *)place;
        Py_DECREF(previous);
        Py_XDECREF(state);
        return token;
    }
#endif
    Py_INCREF(token);
    l->_place = new_reference(place->rest);
    Py_DECREF(place);
    return token;
}

static void raise_mismatch(Lookahead *l, PyObject *const *kinds, Py_ssize_t count, PyObject *what)
{
    PyObject *tuple = PyTuple_New(count);
    for (Py_ssize_t at = 0; tuple && at < count; at++) {
        PyTuple_SET_ITEM(tuple, at, new_reference(kinds[at]));
    }
    raise_given(PyObject_CallMethod((PyObject *)l, calls[CALL_mismatch], "NO", tuple, what));
}

/* Whether the next token has one of these kinds, or -1. */
static int is_at(Lookahead *l, PyObject *const *kinds, Py_ssize_t count)
{
    for (Py_ssize_t at = 0; l->_kinds && at < count; at++) {
        int is_known = PySet_Contains(l->_kinds, kinds[at]);
        if (is_known == 0) {
            raise_mismatch(l, kinds, count, Py_None);
        }
        if (is_known != 1) {
            return -1;
        }
    }
    const Place *place = look_ahead(l, 0);
    if (!place) {
        return PyErr_Occurred() ? -1 : 0;
    }
    PyObject *token = place->token;
    PyObject *kind = is_token(token) && ((Token *)token)->kind
                         ? new_reference(((Token *)token)->kind)
                         : PyObject_GetAttrString(token, "kind");
    int is_found = kind ? 0 : -1;
    for (Py_ssize_t at = 0; !is_found && at < count; at++) {
        is_found = PyObject_RichCompareBool(kind, kinds[at], Py_EQ);
    }
    Py_XDECREF(kind);
    return is_found;
}

static PyObject *next_of(Lookahead *l)
{
    Place *place = look_ahead(l, 1);
    return place ? take(l, place) : NULL;
}

static PyObject *lookahead_next(PyObject *self)
{
    PyObject *token;
    Py_BEGIN_CRITICAL_SECTION(self);
    token = next_of((Lookahead *)self);
    Py_END_CRITICAL_SECTION();
    return token;
}

static PyObject *token_ahead(Lookahead *l, Py_ssize_t ahead)
{
    const Place *place = look_ahead(l, 0);
    PyObject *start = place && ahead ? new_reference(l->_place) : NULL;
    for (; place && ahead; ahead--) {
        Py_SETREF(l->_place, new_reference(place->rest));
        place = look_ahead(l, 0);
    }
    PyObject *token = place ? place->token : PyErr_Occurred() ? NULL : Py_None;
    Py_XINCREF(token);
    if (start) {
        Py_XSETREF(l->_place, start);
    }
    return token;
}

/* How many keywords a call has: none, or the one that is allowed. Otherwise -1. */
static inline int count_keyword(PyObject *keywords, const char *allowed)
{
    if (!keywords || !PyTuple_GET_SIZE(keywords)) {
        return 0;
    }
    PyObject *first = PyTuple_GET_ITEM(keywords, 0);
    return PyTuple_GET_SIZE(keywords) > 1 || PyUnicode_CompareWithASCIIString(first, allowed) ? -1
                                                                                              : 1;
}

static PyObject *lookahead_peek(PyObject *self, PyObject *const *given, Py_ssize_t count,
                                PyObject *keywords)
{
    int is_named = count_keyword(keywords, "ahead");
    if (is_named < 0 || (count += is_named) > 1) {
        return PyErr_Format(PyExc_TypeError, "peek() takes only the argument 'ahead'");
    }
    Py_ssize_t ahead = count ? PyNumber_AsSsize_t(given[0], NULL) : 0;
    if (ahead < 0) {
        return PyErr_Occurred() ? NULL : PyErr_Format(PyExc_ValueError, "peek cannot look back");
    }
    PyObject *token;
    Py_BEGIN_CRITICAL_SECTION(self);
    token = token_ahead((Lookahead *)self, ahead);
    Py_END_CRITICAL_SECTION();
    return token;
}

static PyObject *lookahead_mark(PyObject *self, PyObject *Py_UNUSED(nothing))
{
    PyObject *place;
    Py_BEGIN_CRITICAL_SECTION(self);
    place = ((Lookahead *)self)->_place;
    Py_XINCREF(place);
    Py_END_CRITICAL_SECTION();
    return place ? place : PyErr_Format(PyExc_ValueError, "the scanner has no text");
}

static PyObject *lookahead_reset(PyObject *self, PyObject *mark)
{
    Lookahead *l = (Lookahead *)self;
    PyObject *result = NULL;
    Py_BEGIN_CRITICAL_SECTION(self);
    const Place *place = idle_place(l);
    if (place && is_place(mark) && ((Place *)mark)->owner == place->owner) {
        Py_SETREF(l->_place, new_reference(mark));
        result = new_reference(Py_None);
    } else if (place) {
        PyErr_SetString(PyExc_ValueError, "this is no mark of this scanner");
    }
    Py_END_CRITICAL_SECTION();
    return result;
}

static PyObject *lookahead_at(PyObject *self, PyObject *const *kinds, Py_ssize_t count)
{
    int is_found;
    Py_BEGIN_CRITICAL_SECTION(self);
    is_found = is_at((Lookahead *)self, kinds, count);
    Py_END_CRITICAL_SECTION();
    return is_found < 0 ? NULL : PyBool_FromLong(is_found);
}

static PyObject *lookahead_accept(PyObject *self, PyObject *const *kinds, Py_ssize_t count)
{
    PyObject *token;
    Py_BEGIN_CRITICAL_SECTION(self);
    int is_found = is_at((Lookahead *)self, kinds, count);
    token = is_found < 0 ? NULL : is_found ? next_of((Lookahead *)self) : new_reference(Py_None);
    Py_END_CRITICAL_SECTION();
    return token;
}

static PyObject *lookahead_expect(PyObject *self, PyObject *const *kinds, Py_ssize_t count,
                                  PyObject *keywords)
{
    int has_what = count_keyword(keywords, "what");
    if (has_what < 0) {
        return PyErr_Format(PyExc_TypeError, "expect() takes only the keyword 'what'");
    }
    PyObject *token = lookahead_accept(self, kinds, count);
    if (token == Py_None) {
        Py_CLEAR(token);
        raise_mismatch((Lookahead *)self, kinds, count, has_what ? kinds[count] : Py_None);
    }
    return token;
}

static int lookahead_traverse(PyObject *self, visitproc visit, void *arg)
{
    Lookahead *l = (Lookahead *)self;
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(l->_place);
    Py_VISIT(l->_kinds);
    Py_VISIT(l->_finder);
    Py_VISIT(l->_tip);
    Py_VISIT(l->_cursor);
    Py_VISIT(l->spare);
    return 0;
}

static int lookahead_clear(PyObject *self)
{
    Lookahead *l = (Lookahead *)self;
    Py_CLEAR(l->_place);
    Py_CLEAR(l->_kinds);
    Py_CLEAR(l->_finder);
    Py_CLEAR(l->_tip);
    Py_CLEAR(l->_cursor);
    Py_CLEAR(l->spare);
    return 0;
}

static void lookahead_dealloc(PyObject *self)
{
    PyObject_GC_UnTrack(self);
    lookahead_clear(self);
    free_instance(self);
}

#define AS_LOOKAHEAD_MEMBER(name, type) {#name, type, offsetof(Lookahead, name), 0, NULL},
static PyMemberDef lookahead_members[] = {LOOKAHEAD_FIELDS(AS_LOOKAHEAD_MEMBER){0}};

static PyMethodDef lookahead_methods[] = {LOOKAHEAD_METHODS(AS_METHOD){0}};

static PyType_Slot lookahead_slots[] = {
    {Py_tp_dealloc, lookahead_dealloc},
    {Py_tp_traverse, lookahead_traverse},
    {Py_tp_clear, lookahead_clear},
    {Py_tp_iternext, lookahead_next},
    {Py_tp_members, lookahead_members},
    {Py_tp_methods, lookahead_methods},
    {0},
};

static PyType_Spec lookahead_spec = {
    MODULE_NAME ".Lookahead",
    sizeof(Lookahead),
    0,
    Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    lookahead_slots,
};

INTERNAL PyObject *new_lookahead_type(void)
{
    return PyType_FromSpec(&lookahead_spec);
}
