// Tile shapes by device and primitive.
#include "kernels/tuning.h"

#include "base/report.h"
#include "base/words.h"
#include <pthread.h>
#include <stdlib.h>

// Up to this many elements, large tiles would leave compute units idle.
#define SMALL_INPUT (UINT64_C(1) << 21)

typedef enum family {
    FAMILY_ANY_GPU,
    FAMILY_SOFTWARE, // small tiles compile faster, and reach many tiles sooner
    FAMILY_HOPPER_SMALL,
    FAMILY_HOPPER,
    FAMILY_COUNT,
} family;

// clang-format off
static const struct {
    const char *name;
    tuning by_family[FAMILY_COUNT];
} table[TUNED_COUNT] = {
    // Any GPU and software; then Hopper, for small and for large inputs.
    {"map",            {{256, 32, 1, 16, 0}, {64, 32, 1, 16, 0},
                        {256, 16, 1, 16, 0}, {256, 16, 1, 16, 0}}},
    {"reduce",         {{256, 64, 1, 16, 0}, {64, 64, 1, 16, 0},
                        {256, 64, 2, 16, 0}, {512, 128, 2, 16, 0}}},
    {"reduce_cluster", {{512, 32, 1, 16, 0, 64}, {64, 32, 1, 16, 0, 8},
                        {1024, 32, 1, 16, 0, 128}, {1024, 32, 1, 16, 0, 128}}},
    {"scan",           {{256, 64, 1, 16, 0}, {128, 32, 1, 16, 0},
                        {256, 64, 2, 16, 0}, {512, 128, 2, 16, 4096}}},
    {"select",         {{256, 64, 1, 16, 0}, {128, 32, 1, 16, 0},
                        {256, 64, 2, 16, 0}, {512, 128, 2, 16, 4096}}},
    {"reduce_by_key",  {{256, 64, 1, 16, 0}, {128, 64, 1, 16, 0},
                        {512, 64, 2, 16, 0}, {256, 256, 2, 64, 3000}}},
    {"radix_keys",     {{256, 64, 1, 16, 0}, {256, 32, 1, 16, 0},
                        {512, 32, 2, 16, 0}, {384, 160, 2, 16, 4096}}},
    {"radix_wide",     {{256, 80, 1, 16, 0}, {256, 48, 1, 16, 0},
                        {512, 64, 2, 16, 0}, {384, 208, 2, 16, 4096}}},
    {"radix_pairs",    {{256, 64, 1, 16, 0}, {256, 32, 1, 16, 0},
                        {512, 32, 2, 16, 0}, {384, 128, 2, 16, 4096}}},
    {"radix_group",    {{256, 64, 1, 16, 0}, {256, 8, 1, 16, 0},
                        {512, 24, 1, 16, 0}, {512, 24, 1, 16, 0}}},
    {"radix_cluster",  {{512, 64, 1, 16, 0}, {256, 12, 1, 16, 0},
                        {512, 64, 1, 16, 0}, {512, 64, 1, 16, 0}}},
    {"radix_baseline", {{128, 60, 1, 16, 0}, {32, 124, 1, 16, 0},
                        {128, 60, 1, 16, 0}, {128, 92, 1, 16, 0}}},
    {"merge_sort",     {{256, 44, 1, 16, 0}, {32, 44, 1, 16, 0},
                        {256, 68, 2, 16, 0}, {512, 92, 2, 16, 4096}}},
    {"merge",          {{256, 44, 1, 16, 0}, {64, 28, 1, 16, 0},
                        {256, 28, 4, 16, 0}, {512, 60, 3, 16, 8000}}},
    {"set",            {{256, 44, 1, 16, 0}, {64, 28, 1, 16, 0},
                        {256, 28, 4, 16, 0}, {256, 76, 4, 16, 4096}}},
    {"find",           {{256, 64, 1, 16, 0}, {64, 32, 1, 16, 0},
                        {256, 64, 4, 16, 0}, {256, 64, 4, 16, 0}}},
    {"histogram",      {{256, 32, 1, 16, 0}, {64, 32, 1, 16, 0},
                        {512, 32, 2, 16, 0}, {512, 32, 4, 16, 0}}},
};
// clang-format on

static tuning overrides[TUNED_COUNT];

static uint32_t next_number(char **at)
{
    return **at ? (uint32_t)min_u64(strtoul(*at + 1, at, 10), UINT16_MAX) : 0;
}

// IMPEL_TUNE="scan:512:128:2:16:4096,..." tries other shapes without a rebuild.
static void read_overrides(void)
{
    const char *list = secure_getenv("IMPEL_TUNE");
    for (char word[WORD_BYTES]; next_word(&list, word);) {
        const size_t length = strcspn(word, ":");
        for (uint32_t i = 0; i < TUNED_COUNT; i++) {
            if (strncmp(word, table[i].name, length) != 0 || table[i].name[length] != '\0')
                continue;
            char *at = word + length;
            overrides[i].group = next_number(&at);
            overrides[i].item_bytes = next_number(&at);
            overrides[i].resident = next_number(&at);
            overrides[i].pack_bytes = next_number(&at);
            overrides[i].ahead_kib = next_number(&at);
            overrides[i].up_to_ki = next_number(&at);
        }
    }
}

tuning tuning_for(const impel_device_info *device, tuned primitive, uint64_t capacity)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_overrides);
    if (overrides[primitive].group && overrides[primitive].resident)
        return overrides[primitive];
    if (device->kind == IMPEL_DEVICE_SOFTWARE)
        return table[primitive].by_family[FAMILY_SOFTWARE];
    if (strcmp(device->architecture, "sm_90") != 0)
        return table[primitive].by_family[FAMILY_ANY_GPU];
    return table[primitive]
        .by_family[capacity <= SMALL_INPUT ? FAMILY_HOPPER_SMALL : FAMILY_HOPPER];
}
