// Tile shapes by device and primitive.
#include "kernels/tuning.h"

#include "core/report.h"
#include "core/words.h"
#include <pthread.h>
#include <stdlib.h>

typedef enum family {
    FAMILY_ANY_GPU,
    FAMILY_SOFTWARE, // small tiles compile faster, and reach many tiles sooner
    FAMILY_HOPPER,
    FAMILY_COUNT,
} family;

// clang-format off
static const struct {
    const char *name;
    tuning by_family[FAMILY_COUNT];
} table[TUNED_COUNT] = {
    //                                           any GPU       software     Hopper
    [TUNED_MAP]            = {"map",            {{256, 32, 1}, {64, 32, 1}, {256, 32, 1}}},
    [TUNED_REDUCE]         = {"reduce",         {{256, 64, 1}, {64, 64, 1}, {512, 128, 2}}},
    [TUNED_SCAN]           = {"scan",           {{256, 64, 1}, {128, 32, 1}, {256, 128, 3}}},
    [TUNED_SELECT]         = {"select",         {{256, 64, 1}, {128, 32, 1}, {256, 128, 4}}},
    [TUNED_REDUCE_BY_KEY]  = {"reduce_by_key",  {{256, 64, 1}, {128, 64, 1}, {256, 128, 3}}},
    [TUNED_RADIX_KEYS]     = {"radix_keys",     {{256, 64, 1}, {256, 32, 1}, {384, 96, 3}}},
    [TUNED_RADIX_WIDE]     = {"radix_wide",     {{256, 80, 1}, {256, 48, 1}, {384, 128, 3}}},
    [TUNED_RADIX_BASELINE] = {"radix_baseline", {{128, 60, 1}, {32, 124, 1}, {128, 92, 1}}},
    [TUNED_MERGE_SORT]     = {"merge_sort",     {{256, 44, 1}, {32, 44, 1}, {256, 68, 4}}},
    [TUNED_MERGE]          = {"merge",          {{256, 44, 1}, {64, 28, 1}, {256, 60, 4}}},
    [TUNED_FIND]           = {"find",           {{256, 64, 1}, {64, 32, 1}, {256, 64, 4}}},
    [TUNED_HISTOGRAM]      = {"histogram",      {{256, 32, 1}, {64, 32, 1}, {512, 64, 2}}},
};
// clang-format on

static tuning overrides[TUNED_COUNT];

static uint32_t next_number(char **at)
{
    return **at ? (uint32_t)min_u64(strtoul(*at + 1, at, 10), 1024) : 0;
}

// IMPEL_TUNE="scan:256:128:3,..." tries other shapes without a rebuild.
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
        }
    }
}

tuning tuning_for(const impel_device_info *device, tuned primitive)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_overrides);
    if (overrides[primitive].group && overrides[primitive].resident)
        return overrides[primitive];
    if (device->kind == IMPEL_DEVICE_SOFTWARE)
        return table[primitive].by_family[FAMILY_SOFTWARE];
    const bool is_hopper = strcmp(device->architecture, "sm_90") == 0;
    return table[primitive].by_family[is_hopper ? FAMILY_HOPPER : FAMILY_ANY_GPU];
}
