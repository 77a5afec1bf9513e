// The inside of a kernel: its bindings, and the launch parameters that they need. The warm path
// builds only this; the generator turns it into text when no program matches.
#ifndef KERNELS_BINDING_H
#define KERNELS_BINDING_H

#include "kernels/kernel.h"

#define MAX_NODES 2048
#define MAX_WORDS 480
#define PACK_BYTES 16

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
} binding_kind;

typedef struct binding {
    binding_kind kind;
    bool tiled;
    uint16_t word; // its parameter, if it has one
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

// One view of the bindings' graphs, however often it is shared.
typedef struct node {
    const impel_view *view;
    uint16_t word; // its first parameter, if it has any
    uint8_t tiled; // what tiles do with every element of theirs
} node;

// A launch parameter: a number, or that many bytes into some memory.
typedef struct launch_word {
    uint64_t value;
    const impel_memory *memory;
    uint32_t pack_mask; // the bits of its address that must be 0 for accesses of a whole pack
} launch_word;

// Every kernel's first parameters.
enum {
    WORD_STEP,
    WORD_ALIGNED,
    WORD_FAULT,
    FIXED_WORDS
};

typedef struct item_list {
    void *items;
    uint32_t count;
    uint32_t room;
} item_list;

// See primitives/states.h.
typedef struct tile_states {
    bool looks_back;
    uint64_t words;
    struct stream_slate *slate; // or NULL, if they are in the scratch
    impel_memory memory;
    uint32_t epoch_word;
} tile_states;

struct kernel {
    impel_plan *plan;
    impel_status status;
    uint32_t group_limit;
    bool too_large; // it compiled, but cannot run in groups of this size
    bool iterates;  // a view or an operator has a loop

    item_list bindings;
    item_list nodes;
    item_list words;
    item_list signature; // uint64_t: all that the generated text depends on

    shape shape;
    uint32_t pack;
    uint32_t resident;
    uint32_t local_bytes;
    tile_states states;
    const device_source *source;
    void *const *entries;
};

// Where the lists start out. It is enough for most kernels, which spares them the heap.
typedef struct first_room {
    binding bindings[32];
    node nodes[48];
    launch_word words[48];
    uint64_t signature[192];
} first_room;

kernel *kernel_begin(impel_plan *plan, uint32_t group_limit, first_room *room);

// Keeps only what launches need, so that the room can go.
impel_status kernel_end(kernel *built);

const node *kernel_node(const kernel *built, const impel_view *view);

// Whether tiles move a MEMORY node PACK elements at a time.
bool node_is_packed(const node *leaf);

// -1 or 1 for an AFFINE view that gives the element before or after; else 0.
int32_t neighbor_distance(const impel_view *affine);

// Whether a view's child is at the view's own index, and always evaluated.
bool child_is_direct(const impel_view *view, uint32_t child, bool writing);

// Whether a child of a view that is being written is written too.
bool child_is_written(const impel_view *view, uint32_t child);

#endif
