/* The two public functions. cffi puts this text into the library, after Python.h.
 * The build defines PYTHON_PROGRAM and PYTHON_LIBRARY, as paths. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "unpress.h"

static unpress_result *convert_in_python(const void *bytes, size_t length, const char *options_json);

static pthread_once_t python_once = PTHREAD_ONCE_INIT;

/* Left to cffi, Python would ignore its virtual environment, obey the host's PYTHON* variables,
 * change the host's locale, and end the host if it could not start. */
static PyStatus initialize_python(void) {
    PyPreConfig before;
    PyPreConfig_InitIsolatedConfig(&before);
    before.utf8_mode = 1;
    PyStatus status = Py_PreInitialize(&before);
    if (PyStatus_Exception(status)) return status;

    PyConfig config;
    PyConfig_InitIsolatedConfig(&config);
    status = PyConfig_SetBytesString(&config, &config.program_name, PYTHON_PROGRAM);
    if (!PyStatus_Exception(status)) status = Py_InitializeFromConfig(&config);
    PyConfig_Clear(&config);
    return status;
}

static int python_runs;

static void start_python(void) {
    python_runs = Py_IsInitialized();
    if (python_runs) return;
    /* Extension modules look for Python's symbols globally, but most languages load a library locally. */
    dlopen(PYTHON_LIBRARY, RTLD_NOW | RTLD_GLOBAL);
    PyStatus status = initialize_python();
    if (PyStatus_Exception(status)) {
        fprintf(stderr, "unpress: cannot start %s: %s\n", PYTHON_PROGRAM, status.err_msg ? status.err_msg : "exit");
        return;
    }
    PyEval_SaveThread();
    python_runs = 1;
}

unpress_result *unpress_convert(const void *bytes, size_t length, const char *options_json) {
    pthread_once(&python_once, start_python);
    return python_runs ? convert_in_python(bytes, length, options_json) : NULL;
}

/* A result and all that it points to are one allocation. */
void unpress_result_free(unpress_result *result) { free(result); }
