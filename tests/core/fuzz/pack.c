// For libFuzzer: any damage to a small pack, under a checksum that is forged or not. The input also
// goes through the compression, and is expanded as if it had.
#include "packs/format.h"
#include "packs/lz.h"
#include <stdlib.h>
#include <string.h>

typedef struct small_pack {
    pack_header header;
    pack_target target;
    pack_kernel kernels[2];
    uint8_t binaries[128];
} small_pack;

const char *impel_version(void)
{
    return "9.9.9";
}

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void make_sound(small_pack *made)
{
    static const uint8_t binary[] = "a kernel, a kernel, and a kernel";
    memset(made, 0, sizeof *made);
    made->header = (pack_header){"IMPELPAK", "9.9.9", .bytes = sizeof *made, 1, 2};
    made->target.info =
        (impel_device_info){sizeof made->target.info, .max_group_size = 1, .subgroup_width = 1};
    const uint32_t stored = (uint32_t)lz_compress(binary, sizeof binary, made->binaries);
    for (uint32_t i = 0; i < 2; i++)
        made->kernels[i] = (pack_kernel){.offset = offsetof(small_pack, binaries),
                                         .stored_bytes = stored,
                                         .binary_bytes = sizeof binary};
    made->header.checksum = pack_checksum(made, sizeof *made);
}

// Uses all that an open pack promises, and returns how many of its kernels expand.
static uint32_t read_all(const pack *opened)
{
    static pack_target target;
    uint32_t expanded = 0;
    for (uint32_t i = 0; i < opened->header.kernel_count; i++) {
        const pack_kernel kernel = pack_kernel_at(opened, i);
        pack_target_at(opened, kernel.target, &target);
        require(strlen(kernel.title) < sizeof kernel.title &&
                strlen(target.info.compiler) < sizeof target.info.compiler);
        const size_t bytes = kernel.binary_bytes % 4096;
        uint8_t *const binary = malloc(bytes + 1);
        expanded += lz_expand(opened->bytes + kernel.offset, kernel.stored_bytes, binary, bytes);
        free(binary);
    }
    return expanded;
}

// The first two bytes cut the pack short and ask for a forgery. The rest flip bits of its header,
// its kernels and their binaries in turn, and of the start of its target.
static void try_damage(const uint8_t *data, size_t size)
{
    static small_pack sound;
    make_sound(&sound);
    const size_t bytes = sizeof sound - (size > 0 ? data[0] : 0);
    uint8_t *const file = memcpy(malloc(bytes), &sound, bytes);
    const size_t starts[] = {0, offsetof(small_pack, kernels), offsetof(small_pack, binaries),
                             offsetof(small_pack, target)};
    for (size_t i = 2; i + 1 < size; i += 2)
        file[(starts[i / 2 % 4] + data[i]) % bytes] ^= data[i + 1];
    const bool is_sound = bytes == sizeof sound && memcmp(file, (const void *)&sound, bytes) == 0;
    const bool is_forged = size > 1 && data[1] % 4 > 0;
    const pack_hash checksum = pack_checksum(file, bytes);
    if (is_forged)
        memcpy(file + offsetof(pack_header, checksum), &checksum, sizeof checksum);

    pack opened;
    const bool opens = pack_open(file, bytes, &opened) == NULL;
    const uint32_t expanded = opens ? read_all(&opened) : 0;
    require(!is_sound || expanded == 2);
    // Only the release's padding, after its zero byte, is outside the checksum.
    const size_t checked = offsetof(pack_header, checksum);
    require(!opens || is_forged ||
            memcmp(file + checked, (const char *)&sound + checked, bytes - checked) == 0);
    free(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_damage(data, size);
    uint8_t *const stored = malloc(lz_bound(size));
    uint8_t *const expanded = malloc(size + 1);
    (void)lz_expand(data, size, expanded, size);
    require(lz_expand(stored, lz_compress(data, size, stored), expanded, size) &&
            memcmp(data, expanded, size) == 0);
    free(stored);
    free(expanded);
    return 0;
}
