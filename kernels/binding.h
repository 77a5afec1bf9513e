// Describes a kernel while it is planned: its bindings, and the launch parameters that they need. A
// binding gives a view, type or number a name that the device source can use.
//
// A warm call, whose kernel is already compiled, builds only this description. The generator turns
// it into source text only if no compiled program matches.
#ifndef KERNELS_BINDING_H
#define KERNELS_BINDING_H

#include "base/arithmetic.h"
#include "base/report.h"
#include <impel/backend.h>

#define MAX_SOURCE_FILES 12
#define MAX_ENTRIES 6

typedef struct device_source {
    const char *name;
    const char *files[MAX_SOURCE_FILES]; // their text, in order
    const char *entries[MAX_ENTRIES];    // the kernels' names
} device_source;

// The shape of a tile, which is what one work-group handles at a time: `group` work-items hold
// `items` elements each, which makes `tile` in all.
typedef struct shape {
    uint32_t group;
    uint32_t lanes; // of a sub-group; 1 on the barrier-only path
    uint32_t items;
    uint32_t tile;
    uint32_t pack; // adjacent elements that a work-item moves by one access
} shape;

#define MAX_NODES 2048
#define NODE_HINTS 64
#define MAX_WORDS 480
#define PACK_BYTES 16 // the widest access

// With longer packs, each load of a sub-group would touch too many cache lines.
#define MAX_PACK_BYTES 64

typedef enum binding_kind {
    BINDING_DEFINE,
    BINDING_TYPE,
    BINDING_SCALAR,
    BINDING_POINTER,
    BINDING_LENGTH,
    BINDING_READER,
    BINDING_TESTER,
    BINDING_WRITER,
    BINDING_OPERATOR,
    BINDING_GROUP_ACTION,
} binding_kind;

typedef struct binding {
    binding_kind kind;
    bool tiled;
    uint16_t word; // the index of its launch parameter, if it has one
    const char *name;
    const char *element;
    const impel_view *view;
    const impel_type *type;
    uint64_t value;
} binding;

enum {
    TILE_READS = 1,
    TILE_WRITES = 2
};

// One view in the bindings' expression graphs. A view that is used several times has one node.
typedef struct node {
    const impel_view *view;
    uint16_t word; // the index of its first launch parameter, if it has any
    uint8_t tiled; // TILE_READS, TILE_WRITES: tiles access it at each element's own index
} node;

// A launch parameter, called a word. It is the number `value`, or if `memory` is set, the address
// that lies `value` bytes into that memory.
typedef struct launch_word {
    uint64_t value;
    const impel_memory *memory;
    uint32_t pack_mask; // the bits of its address that must be 0 for accesses of a whole pack
} launch_word;

// Every kernel's first parameters.
enum {
    WORD_LAUNCH_VALUE,
    WORD_ALIGNED,
    WORD_FAULT,
    FIXED_WORDS
};

typedef struct item_list {
    void *items;
    uint32_t count;
    uint32_t room;
} item_list;

// Where tiles publish values for later tiles to look back at. See primitives/states.h.
typedef struct tile_states {
    bool looks_back;
    uint64_t words;
    struct stream_memory *buffer; // the stream's look-back buffer, or NULL to use the scratch
    impel_memory memory;
    uint32_t epoch_word;
} tile_states;

// What a kernel is planned for: the device itself, or a pack's target that the device can run.
typedef struct kernel_target {
    const impel_device_info *info;
    const struct shape_table *shapes;
    const struct packed_target *packed; // the pack that must supply the kernels, or NULL
    bool is_noted; // only noted for `impel pack`, so the disk cache is not used
} kernel_target;

typedef struct kernel {
    impel_plan *plan;
    kernel_target target;
    impel_status status;
    uint32_t group_limit;
    bool too_large; // it compiled, but cannot run in groups of this size
    bool is_cluster;
    bool avoids_clusters; // the device had no room for this task's cluster
    bool iterates;        // a view or an operator has a loop
    bool loop_reads;      // and such a loop may read memory

    item_list bindings;
    item_list nodes;
    item_list words;
    item_list signature; // uint64_t: all that the generated text depends on

    // For each hash of a view's address, the number of nodes up to the last one with that hash. A
    // search starts there, so it nearly always ends at once.
    uint16_t hints[NODE_HINTS];
    uint32_t widest_packed; // see kernel_widest_packed

    shape shape;
    uint32_t resident;
    uint32_t local_bytes;
    tile_states states;
    const device_source *source;
    void *const *entries;
    const void *kept;    // see kernel_keep
    struct kernel *next; // see kernel_plan_next
} kernel;

// The first storage of a kernel's lists, on the stack. It is enough for most kernels, so they need
// no heap memory for the lists while they are planned.
typedef struct first_room {
    binding bindings[48];
    node nodes[48];
    launch_word words[48];
    uint64_t signature[192];
} first_room;

kernel *kernel_begin(impel_plan *plan, kernel_target target, uint32_t group_limit,
                     first_room *room);

// Copies the launch parameters into the plan and drops the other lists, so that the first_room can
// go out of scope.
impel_status kernel_end(kernel *built);

static inline const impel_device_info *kernel_device(const kernel *built)
{
    return built->target.info;
}

static inline bool kernel_has(const kernel *built, impel_feature feature)
{
    return (built->target.info->features & feature) != 0;
}

// Whether a view or an operator that is bound so far has a loop.
static inline bool kernel_iterates(const kernel *built)
{
    return built->iterates;
}

// A planner binds names with the next functions. Each comment says what the device source then
// sees, where `p` is the launch's parameters.

// #define name value. Each different value compiles a separate kernel.
void kernel_define(kernel *built, const char *name, uint64_t value);

// The same for several names at once, which costs a warm call less. `names` must be a static array.
void kernel_define_each(kernel *built, const char *const *names, const uint64_t *values,
                        uint32_t count);

// typedef ... name;
void kernel_type(kernel *built, const char *name, const impel_type *type);

// u64 p->name
void kernel_scalar(kernel *built, const char *name, uint64_t value);

// Like kernel_scalar, for the capacity of an output. If that is less than `most_needed`, the plan
// is marked as one that may fault.
void kernel_capacity(kernel *built, const char *name, uint64_t capacity, uint64_t most_needed);

// Says that the device source raises faults of its own.
void kernel_may_fault(kernel *built);

// IMPEL_GLOBAL element *p->name. kernel_scratch points it at new scratch. kernel_pointer points it
// at `memory`, which is read at the launch and may be NULL if the pointer is unused.
void kernel_scratch(kernel *built, const char *name, const char *element, uint64_t count,
                    uint32_t element_bytes);
void kernel_pointer(kernel *built, const char *name, const char *element,
                    const impel_memory *memory);

// The two halves of kernel_scratch, so that the kernels of one task can share scratch.
// kernel_reserve returns an offset in the scratch, and kernel_scratch_at binds a pointer to it.
uint64_t kernel_reserve(kernel *built, uint64_t count, uint32_t element_bytes);
void kernel_scratch_at(kernel *built, const char *name, const char *element, uint64_t place);

// Keeps a copy of what the planner has worked out for its launches.
void kernel_keep(kernel *built, const void *figures, size_t bytes);
const void *kernel_kept(const kernel *built);

// u64 name(p)
void kernel_length(kernel *built, const char *name, impel_length length);

typedef enum access_form {
    ONE_BY_ONE,
    TILED, // also the functions of device/reader.cl or device/writer.cl, with wide accesses
} access_form;

// name_t name_at(p, i), which reads element i, and the macro has_name as 1. A NULL view only
// defines has_name as 0.
void kernel_reader(kernel *built, const char *name, const impel_view *view, access_form form);

// bool name_at(p, i, argument), which is always tiled: see device/tester.cl.
void kernel_tester(kernel *built, const char *name, const impel_view *view,
                   const impel_type *argument);

// void name_put(p, i, name_t value). has_name and a NULL view work as for a reader.
void kernel_writer(kernel *built, const char *name, const impel_view *view, access_form form);

// name(p, a, b), for arguments of `type`.
void kernel_operator(kernel *built, const char *name, const impel_view *view,
                     const impel_type *type);

// void name(p, IMPEL_LOCAL u8 *arrays, i), which all the work-items of a group call together.
void kernel_group_action(kernel *built, const char *name, const impel_view *view);

// The rest is for the generator, and for fitting tiles.

const node *kernel_node(const kernel *built, const impel_view *view);

// Whether tiles move a MEMORY node PACK elements at a time.
static inline bool node_is_packed(const node *leaf)
{
    return leaf->tiled && leaf->view->kind == IMPEL_VIEW_MEMORY &&
           leaf->view->type->size <= MAX_PACK_BYTES;
}

// Returns -1 if the AFFINE view reads element i - 1 at index i, 1 if it reads element i + 1, and
// otherwise 0.
int32_t neighbor_distance(const impel_view *affine);

// Whether a view always evaluates this child, and at the same index as the view itself.
bool child_is_direct(const impel_view *view, uint32_t child, bool writing);

// Whether a child of a view that is being written is written too.
bool child_is_written(const impel_view *view, uint32_t child);

#endif
