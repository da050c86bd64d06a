/* Memory for the instances of classes that the collector does not know, such as runs, lines and shapes.
 *
 * Each class has slabs of its own, which are filled from the start again once they are empty. So the objects of one
 * page lie side by side, where those of the last page lay. In Python's allocator they would be scattered among the
 * strings that outlive the page, and nearly each would miss the cache.
 */

#define SLAB_ALIGNMENT 16384
#define SLAB_SIZE (SLAB_ALIGNMENT - 32) /* leaves room for malloc's header, so that slabs can follow each other */

typedef struct Slab {
    struct Slab **open;           /* the start of its class's list of slabs with room */
    struct Slab *next, *previous; /* in that list */
    char *unused;                 /* from here to the end */
    void *freed;                  /* a linked list */
    size_t live;
} Slab;

#define SLAB_CAPACITY(size) ((SLAB_SIZE - sizeof(Slab)) / (size))

Slab *open_slab(Slab **open);
void link_slab(Slab *slab);
void unlink_slab(Slab *slab);
void retire_slab(Slab *slab);

/* NULL if memory has run out. */
static inline void *take_from_slab(Slab **open, size_t size) {
    Slab *slab = *open;
    if (slab == NULL && (slab = open_slab(open)) == NULL) return NULL;
    void *memory = slab->freed;
    if (memory != NULL) slab->freed = *(void **)memory;
    else {
        memory = slab->unused;
        slab->unused += size;
    }
    if (++slab->live == SLAB_CAPACITY(size)) unlink_slab(slab);
    return memory;
}

static inline void return_to_slab(void *memory, size_t size) {
    Slab *slab = (Slab *)((uintptr_t)memory & -(uintptr_t)SLAB_ALIGNMENT);
    if (slab->live-- == SLAB_CAPACITY(size)) link_slab(slab);
    *(void **)memory = slab->freed;
    slab->freed = memory;
    if (slab->live == 0) retire_slab(slab);
}
