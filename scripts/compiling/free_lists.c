/* The part of free_lists.h and slabs.h that all units share. */

#include "free_lists.h"

#ifdef HAS_FREE_LISTS
#undef PyList_New

#define LEAST_ROOM 4 /* items that a kept list can hold; the first append makes room for four */
#define MOST_ROOM 8

FreeList free_instances[LARGEST_KEPT / sizeof(void *) + 1];
int freeing_depth;
static FreeList free_lists; /* each still has the memory for its items */

PyObject *new_list(Py_ssize_t size) {
    if ((size_t)size > LEAST_ROOM || free_lists.count == 0) return PyList_New(size);
    PyObject *list = free_lists.objects[--free_lists.count];
    if (size) memset(((PyListObject *)list)->ob_item, 0, LEAST_ROOM * sizeof(PyObject *));
    Py_SET_SIZE(list, size);
    Py_SET_REFCNT(list, 1);
    PyObject_GC_Track(list);
    return list;
}

static __attribute__((noinline)) void free_list(PyListObject *list) {
    PyObject_GC_UnTrack(list);
    freeing_depth++;
    for (Py_ssize_t index = Py_SIZE(list) - 1; index >= 0; index--)
        if (list->ob_item[index] != NULL) Py_DECREF(list->ob_item[index]);
    freeing_depth--;
    Py_SET_SIZE(list, 0);
    if (list->allocated >= LEAST_ROOM && list->allocated <= MOST_ROOM && free_lists.count < MOST_KEPT)
        free_lists.objects[free_lists.count++] = (PyObject *)list;
    else PyList_Type.tp_dealloc((PyObject *)list);
}

void free_object(PyObject *object) {
    if (PyList_CheckExact(object) && freeing_depth < DEEPEST_FREEING) free_list((PyListObject *)object);
    else Py_TYPE(object)->tp_dealloc(object);
}

#define MOST_SPARE_SLABS 64

static Slab *spare_slabs[MOST_SPARE_SLABS];
static int spare_count;

static void empty_slab(Slab *slab) {
    slab->unused = (char *)(slab + 1);
    slab->freed = NULL;
    slab->live = 0;
}

void link_slab(Slab *slab) {
    slab->previous = NULL;
    slab->next = *slab->open;
    if (slab->next != NULL) slab->next->previous = slab;
    *slab->open = slab;
}

void unlink_slab(Slab *slab) {
    if (slab->next != NULL) slab->next->previous = slab->previous;
    *(slab->previous != NULL ? &slab->previous->next : slab->open) = slab->next;
}

Slab *open_slab(Slab **open) {
    void *memory = spare_count ? spare_slabs[--spare_count] : NULL;
    if (memory == NULL && posix_memalign(&memory, SLAB_ALIGNMENT, SLAB_SIZE) != 0) return NULL;
    Slab *slab = memory;
    slab->open = open;
    empty_slab(slab);
    link_slab(slab);
    return slab;
}

/* For a slab with nothing left in it. A class keeps its last one. */
void retire_slab(Slab *slab) {
    if (slab->next == NULL && slab->previous == NULL) return empty_slab(slab);
    unlink_slab(slab);
    if (spare_count < MOST_SPARE_SLABS) spare_slabs[spare_count++] = slab;
    else free(slab);
}
#endif
