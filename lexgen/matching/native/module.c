/* The extension lexgen.matching._known_states. */
#include "lazy.h"

static int module_exec(PyObject *module)
{
    return PyType_Ready(&matcher_type) ? -1 : PyModule_AddType(module, &table_type);
}

static PyModuleDef_Slot module_slots[] = {
    {Py_mod_exec, module_exec},
#if PY_VERSION_HEX >= 0x030C0000 /* The types are static. Other interpreters use Python's loop. */
    {Py_mod_multiple_interpreters, Py_MOD_MULTIPLE_INTERPRETERS_NOT_SUPPORTED},
#endif
#if PY_VERSION_HEX >= 0x030D0000
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_known_states",
                                 .m_slots = module_slots};

PyMODINIT_FUNC PyInit__known_states(void)
{
    return PyModuleDef_Init(&definition);
}
