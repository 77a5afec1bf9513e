// The layout of a kernel pack, which the library reads and the `impel` command writes.
//
// A pack is a header, its targets, a table of its kernels, and then their compressed binaries. The
// structs are stored as they are in memory. Only the release that wrote a pack reads it, so all but
// the first two fields of the header may change from one release to the next.
#ifndef PACKS_FORMAT_H
#define PACKS_FORMAT_H

#include <impel/device.h>

#define PACK_MAGIC "IMPELPAK"
#define PACK_MAX_BINARY_BYTES (UINT32_C(256) << 20)

typedef struct pack_hash {
    uint64_t words[2];
} pack_hash;

typedef struct pack_header {
    char magic[8];
    char release[24];   // as impel_version gives it
    pack_hash checksum; // of all that follows this field
    uint64_t bytes;     // of the whole pack
    uint32_t target_count;
    uint32_t kernel_count;
} pack_header;

// What kernels are planned and compiled for.
typedef struct pack_target {
    char name[64]; // as it was given to `impel pack`
    char backend[32];
    impel_device_info info; // whose two pointers are NULL, and stand for the texts here
    char tile_shapes[16384];
} pack_target;

typedef struct pack_kernel {
    pack_hash key;   // of its source, without the places of its operators
    uint64_t offset; // in the pack
    uint32_t stored_bytes;
    uint32_t binary_bytes;
    uint32_t target;
    char title[100]; // for people
} pack_kernel;

// A pack that pack_open has checked. Its counts and offsets are all within bounds, and its texts
// end within their arrays.
typedef struct pack {
    const uint8_t *bytes;
    pack_header header;
} pack;

pack_hash pack_hash_of(const void *data, size_t bytes);

// The checksum that the header of these bytes should have. They are at least a header.
pack_hash pack_checksum(const void *data, size_t bytes);

// These return what is wrong, or NULL. The first needs only the start of a file.
const char *pack_check_header(const void *data, size_t bytes);
const char *pack_open(const void *data, size_t bytes, pack *opened);

void pack_target_at(const pack *from, uint32_t index, pack_target *target);
pack_kernel pack_kernel_at(const pack *from, uint32_t index);

// The target's description, which points into `target`.
impel_device_info pack_target_info(const pack_target *target);

#endif
