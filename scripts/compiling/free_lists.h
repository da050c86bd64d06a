/* Keeps freed instances and short lists for reuse, as Python does with tuples and floats.
 *
 * Each page makes and drops thousands of them. Python's allocator hands out memory that has long left the cache,
 * while the last object to be freed is still in it.
 */

#include <Python.h>

/* setup.py puts FREE_INSTANCE wherever mypyc uses this. Python's trashcan, which defers the freeing of what is
 * deeply nested, writes into the collector's header, and an acyclic class has none. */
#undef CPy_TRASHCAN_BEGIN

#define FREE_PLAINLY(self, dealloc, clear)                                                                         \
    if (PyType_IS_GC(Py_TYPE(self))) {                                                                             \
        Py_TRASHCAN_BEGIN(self, dealloc) clear((PyObject *)self);                                                  \
        Py_TYPE(self)->tp_free(self);                                                                              \
        Py_TRASHCAN_END                                                                                            \
    } else {                                                                                                       \
        clear((PyObject *)self);                                                                                   \
        Py_TYPE(self)->tp_free(self);                                                                              \
    }

#if !defined(__GNUC__) || defined(_WIN32) || defined(Py_GIL_DISABLED) || defined(Py_REF_DEBUG)

#define NEW_INSTANCE(type, layout) (layout *)type->tp_alloc(type, 0)
#define FREE_INSTANCE FREE_PLAINLY

#else

#include "slabs.h"

#define HAS_FREE_LISTS
#define MOST_KEPT 16         /* in one free list; more would lie scattered over too many pages of memory */
#define LARGEST_KEPT 512     /* bytes of an instance */
#define DEEPEST_FREEING 32   /* objects inside each other; deeper ones go through the trashcan */

typedef struct {
    Py_ssize_t count;
    PyObject *objects[MOST_KEPT];
} FreeList;

/* Of the classes that the collector knows, by size in words */
extern FreeList free_instances[LARGEST_KEPT / sizeof(void *) + 1];
extern int freeing_depth;

PyObject *new_list(Py_ssize_t size);
void free_object(PyObject *object);

/* False for a large class, and for a subclass that adds fields, a finalizer or Python's own hidden fields. */
static inline int is_reusable(PyTypeObject *type, size_t size) {
    unsigned long hidden_fields = Py_TPFLAGS_MANAGED_DICT;
#ifdef Py_TPFLAGS_MANAGED_WEAKREF
    hidden_fields |= Py_TPFLAGS_MANAGED_WEAKREF;
#endif
    return size <= LARGEST_KEPT && type->tp_basicsize == size && !(type->tp_flags & hidden_fields) &&
           !type->tp_finalize;
}

static inline PyObject *new_instance(PyTypeObject *type, size_t size, Slab **slabs) {
    PyObject *object;
    if (!is_reusable(type, size)) return type->tp_alloc(type, 0);
    if (PyType_IS_GC(type)) {
        FreeList *kept = &free_instances[size / sizeof(void *)];
        if (kept->count == 0) return type->tp_alloc(type, 0);
        object = kept->objects[--kept->count];
    } else if ((object = take_from_slab(slabs, size)) == NULL) return PyErr_NoMemory();
    memset(object, 0, size);
    Py_SET_REFCNT(object, 1);
    Py_SET_TYPE(object, type); /* with no new reference, since mypyc never gives that one back */
    if (PyType_IS_GC(type)) PyObject_GC_Track(object);
    return object;
}

static inline void keep_instance(PyObject *object, size_t size) {
    PyTypeObject *type = Py_TYPE(object);
    if (!is_reusable(type, size)) return type->tp_free(object);
    if (!PyType_IS_GC(type)) return return_to_slab(object, size);
    FreeList *kept = &free_instances[size / sizeof(void *)];
    if (kept->count == MOST_KEPT) type->tp_free(object);
    else kept->objects[kept->count++] = object;
}

#define NEW_INSTANCE(type, layout) ({ static Slab *slabs; (layout *)new_instance(type, sizeof(layout), &slabs); })
#define FREE_INSTANCE(self, dealloc, clear)                                                                        \
    if (freeing_depth < DEEPEST_FREEING || !PyType_IS_GC(Py_TYPE(self))) {                                         \
        freeing_depth++;                                                                                           \
        clear((PyObject *)self);                                                                                   \
        freeing_depth--;                                                                                           \
        keep_instance((PyObject *)self, sizeof(*self));                                                            \
    } else FREE_PLAINLY(self, dealloc, clear)

static inline __attribute__((always_inline)) void release(PyObject *object) {
#if PY_VERSION_HEX >= 0x030C0000
    if (_Py_IsImmortal(object)) return;
#endif
    if (--object->ob_refcnt == 0) free_object(object);
}

/* Told that the count was positive, the compiler drops a new reference that is given back at once. */
static inline __attribute__((always_inline)) void retain(PyObject *object) {
    if (Py_REFCNT(object) <= 0) __builtin_unreachable();
    Py_INCREF(object);
}

#undef CPy_INCREF
#undef CPy_INCREF_NO_IMM
#define CPy_INCREF(object) retain((PyObject *)(object))
#define CPy_INCREF_NO_IMM CPy_INCREF
#undef Py_DECREF
#undef CPy_DECREF_NO_IMM
#define Py_DECREF(object) release((PyObject *)(object))
#define CPy_DECREF_NO_IMM Py_DECREF
#define PyList_New new_list

#endif
