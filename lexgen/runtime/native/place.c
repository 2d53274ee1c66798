/* Place: a place between two tokens, as runtime/scanners/places.py defines it. */
#include "native.h"

static int place_traverse(PyObject *self, visitproc visit, void *arg)
{
    Place *place = (Place *)self;
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(place->owner);
    Py_VISIT(place->state);
    Py_VISIT(place->previous);
    Py_VISIT(place->token);
    Py_VISIT(place->rest);
    Py_VISIT(place->trivia);
    return 0;
}

static int place_clear(PyObject *self)
{
    Place *place = (Place *)self;
    Py_CLEAR(place->owner);
    Py_CLEAR(place->state);
    Py_CLEAR(place->previous);
    Py_CLEAR(place->token);
    Py_CLEAR(place->rest);
    Py_CLEAR(place->trivia);
    return 0;
}

static void place_dealloc(PyObject *self)
{
    PyObject_GC_UnTrack(self);
    Py_TRASHCAN_BEGIN(self, place_dealloc) /* A mark may hold a list of any length. */
    place_clear(self);
    free_instance(self);
    Py_TRASHCAN_END
}

INTERNAL int is_place(PyObject *object)
{
    return object && Py_TYPE(object)->tp_dealloc == place_dealloc;
}

static PyObject *place___deepcopy__(PyObject *self, PyObject *Py_UNUSED(memo))
{
    return new_reference(self);
}

#define AS_PLACE_MEMBER(name, type) {#name, type, offsetof(Place, name), 0, NULL},
static PyMemberDef place_members[] = {PLACE_FIELDS(AS_PLACE_MEMBER){0}};

static PyMethodDef place_methods[] = {PLACE_METHODS(AS_METHOD){0}};

static PyType_Slot place_slots[] = {
    {Py_tp_dealloc, place_dealloc}, {Py_tp_traverse, place_traverse}, {Py_tp_clear, place_clear},
    {Py_tp_members, place_members}, {Py_tp_methods, place_methods},   {0},
};

static PyType_Spec place_spec = {
    MODULE_NAME ".Place", sizeof(Place), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC, place_slots,
};

INTERNAL PyObject *new_place_type(void)
{
    return PyType_FromSpec(&place_spec);
}
