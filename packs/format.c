// Checks and reads kernel packs. A pack may lie at any address, so its parts are copied out.
#include "packs/format.h"

#include <string.h>

static uint64_t mix(uint64_t word, uint64_t multiplier)
{
    word *= multiplier;
    return word ^ word >> 32;
}

// A pack does not keep its kernels' sources to compare, so this is wide enough to stand for them.
// It guards against accidents, not against forgery: a pack is code, and is trusted like a library.
pack_hash pack_hash_of(const void *data, size_t bytes)
{
    const uint64_t first = UINT64_C(0x9e3779b97f4a7c15);
    const uint64_t second = UINT64_C(0xbf58476d1ce4e5b9);
    pack_hash hash = {{bytes, first}};
    for (size_t at = 0; at < bytes; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        if (bytes - at >= sizeof word)
            memcpy(&word, (const char *)data + at, sizeof word);
        else
            memcpy(&word, (const char *)data + at, bytes - at);
        hash.words[0] = mix(hash.words[0] ^ word, first);
        hash.words[1] = mix(hash.words[1] + word, second) + hash.words[0];
    }
    return hash;
}

pack_hash pack_checksum(const void *data, size_t bytes)
{
    const size_t start = offsetof(pack_header, bytes);
    return pack_hash_of((const char *)data + start, bytes - start);
}

const char *pack_check_header(const void *data, size_t bytes)
{
    pack_header header = {0};
    if (bytes < sizeof header.magic || memcmp(data, PACK_MAGIC, sizeof header.magic) != 0)
        return "it is not a kernel pack";
    if (bytes < sizeof header)
        return "it is cut short";
    memcpy(&header, data, sizeof header);
    if (strncmp(header.release, impel_version(), sizeof header.release) != 0)
        return "another release of Impel made it";
    return NULL;
}

static uint64_t kernels_at(const pack_header *header)
{
    return sizeof *header + (uint64_t)header->target_count * sizeof(pack_target);
}

void pack_target_at(const pack *from, uint32_t index, pack_target *target)
{
    memcpy(target, from->bytes + sizeof from->header + index * sizeof *target, sizeof *target);
}

pack_kernel pack_kernel_at(const pack *from, uint32_t index)
{
    pack_kernel kernel;
    memcpy(&kernel, from->bytes + kernels_at(&from->header) + index * sizeof kernel, sizeof kernel);
    return kernel;
}

impel_device_info pack_target_info(const pack_target *target)
{
    impel_device_info info = target->info;
    info.backend = target->backend;
    info.tile_shapes = target->tile_shapes;
    return info;
}

#define ENDS_WITHIN(text) (memchr(text, '\0', sizeof(text)) != NULL)

static bool is_sound_target(const pack *from, uint32_t index)
{
    pack_target target;
    pack_target_at(from, index, &target);
    const impel_device_info *const info = &target.info;
    return ENDS_WITHIN(target.name) && ENDS_WITHIN(target.backend) &&
           ENDS_WITHIN(target.tile_shapes) && ENDS_WITHIN(info->name) &&
           ENDS_WITHIN(info->architecture) && ENDS_WITHIN(info->compiler) &&
           info->struct_size == sizeof *info && info->max_group_size > 0 &&
           info->subgroup_width > 0;
}

static bool is_sound_kernel(const pack *from, uint32_t index)
{
    const pack_kernel kernel = pack_kernel_at(from, index);
    return ENDS_WITHIN(kernel.title) && kernel.target < from->header.target_count &&
           kernel.binary_bytes <= PACK_MAX_BINARY_BYTES && kernel.offset <= from->header.bytes &&
           kernel.stored_bytes <= from->header.bytes - kernel.offset;
}

const char *pack_open(const void *data, size_t bytes, pack *opened)
{
    const char *const fault = pack_check_header(data, bytes);
    if (fault)
        return fault;
    opened->bytes = data;
    pack_header *const header = memcpy(&opened->header, data, sizeof opened->header);
    if (header->bytes > bytes)
        return "it is cut short";
    const pack_hash checksum = pack_checksum(data, bytes);
    bool is_sound =
        header->bytes == bytes && memcmp(&checksum, &header->checksum, sizeof checksum) == 0 &&
        kernels_at(header) + (uint64_t)header->kernel_count * sizeof(pack_kernel) <= bytes;
    for (uint32_t i = 0; is_sound && i < header->target_count; i++)
        is_sound = is_sound_target(opened, i);
    for (uint32_t i = 0; is_sound && i < header->kernel_count; i++)
        is_sound = is_sound_kernel(opened, i);
    return is_sound ? NULL : "it is damaged";
}
