// The built-in equality of structs whose fields are integers. Their bytes are compared a word at a
// time, under a mask that leaves the padding out.
#include "backends/cpu/structs/operands.h"

#include <string.h>

enum {
    MAX_BYTES = 64
};

typedef struct masked_bytes {
    uint8_t mask[MAX_BYTES];
    uint32_t size; // at least 4
} masked_bytes;

CPU_SPECIALIZED uint64_t word_at(uint32_t bytes, const void *memory, uint64_t offset)
{
    uint64_t word = 0;
    memcpy(&word, (const char *)memory + offset, bytes);
    return word;
}

// The last word may overlap the one before.
CPU_SPECIALIZED void compare(uint32_t size, uint64_t count, const uint8_t *restrict mask,
                             const char *a, const char *b, bool *restrict equal)
{
    const uint32_t word = size < sizeof(uint64_t) ? sizeof(uint32_t) : sizeof(uint64_t);
    for (uint64_t i = 0; i < count; i++, a += size, b += size) {
        uint64_t differing = 0;
        for (uint32_t start = 0; start < size; start += word) {
            const uint32_t at = start + word <= size ? start : size - word;
            differing |= (word_at(word, a, at) ^ word_at(word, b, at)) & word_at(word, mask, at);
        }
        equal[i] = differing == 0;
    }
}

CPU_SPECIALIZED void map(const masked_bytes *bytes, uint64_t count, const void *const *arguments,
                         void *results)
{
    if (bytes->size >= sizeof(uint32_t))
        CPU_BY_SIZE(compare, bytes->size, count, bytes->mask, arguments[0], arguments[1], results);
}
IMPEL__LEVELS(CPU_VERSION, void, map,
              (const void *const *captures, uint64_t count, const void *const *arguments,
               void *results),
              map(captures[0], count, arguments, results))

#define LOOPS(level, name) {.map = name##_##level},
static const impel_loops loops[] = {IMPEL__LEVELS(LOOPS, map)};

static bool read_fields(cpu_operands *operands, const impel_view *equal, masked_bytes *bytes)
{
    if (view_is_builtin(equal, IMPEL_BUILTIN_BIT_AND))
        return read_fields(operands, equal->children[0], bytes) &&
               read_fields(operands, equal->children[1], bytes);
    cpu_key_field field;
    if (!view_is_builtin(equal, IMPEL_BUILTIN_EQUAL) || !cpu_find_field(operands, equal, &field) ||
        (field.number && !type_is_integer(field.number)))
        return false;
    bytes->size = operands->each[0]->type->size;
    if (bytes->size < sizeof(uint32_t) || bytes->size > MAX_BYTES)
        return false;
    memset(bytes->mask + field.offset, UINT8_MAX, field.size);
    return true;
}

const impel_view *cpu_fuse_equality(cpu_compiler *compiler, const impel_view *equal)
{
    cpu_operands operands = {0};
    masked_bytes found = {0};
    masked_bytes *kept =
        read_fields(&operands, equal, &found) ? cpu_allocate(compiler, sizeof *kept) : NULL;
    if (!kept)
        return NULL;
    *kept = found;
    return cpu_fused_view(compiler, equal->type, &operands, 2, loops, IMPEL__LEVEL_COUNT, kept);
}
