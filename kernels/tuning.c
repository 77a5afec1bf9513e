// Tile shapes by device and primitive.
#include "kernels/tuning.h"

#include "base/report.h"
#include "base/words.h"
#include <pthread.h>
#include <stdlib.h>

// Up to this many elements, a short kernel matters most; and then that no compute unit is idle.
#define TINY_INPUT (UINT64_C(1) << 16)
#define SMALL_INPUT (UINT64_C(1) << 21)

// Each row is as in `tuning`. One that is missing comes from a more general table.
// clang-format off
static const struct {
    const char *name;
    tuning shape;
} any_gpu[TUNED_COUNT] = {
    [TUNED_MAP]                 = {"map",                 {256, 32, 1, 16, 0, 0}},
    [TUNED_REDUCE]              = {"reduce",              {256, 64, 1, 16, 0, 0}},
    [TUNED_REDUCE_CLUSTER]      = {"reduce_cluster",      {256, 64, 1, 16, 0, 64}},
    [TUNED_SCAN]                = {"scan",                {256, 64, 1, 16, 0, 0}},
    [TUNED_SCAN_WIDE]           = {"scan_wide",           {256, 64, 1, 16, 0, 0}},
    [TUNED_SELECT]              = {"select",              {256, 64, 1, 16, 0, 0}},
    [TUNED_REDUCE_BY_KEY]       = {"reduce_by_key",       {256, 64, 1, 16, 0, 0}},
    [TUNED_RADIX_KEYS]          = {"radix_keys",          {256, 64, 1, 16, 0, 0}},
    [TUNED_RADIX_WIDE]          = {"radix_wide",          {256, 80, 1, 16, 0, 0}},
    [TUNED_RADIX_PAIRS]         = {"radix_pairs",         {256, 64, 1, 16, 0, 0}},
    [TUNED_RADIX_GROUP]         = {"radix_group",         {256, 64, 1, 16, 0, 0}},
    [TUNED_RADIX_CLUSTER]       = {"radix_cluster",       {512, 64, 1, 16, 0, 0}},
    [TUNED_RADIX_BASELINE]      = {"radix_baseline",      {128, 60, 1, 16, 0, 0}},
    [TUNED_MERGE_SORT]          = {"merge_sort",          {256, 44, 1, 16, 0, 0}},
    [TUNED_MERGE]               = {"merge",               {256, 44, 1, 16, 0, 0}},
    [TUNED_SET]                 = {"set",                 {256, 44, 1, 16, 0, 0}},
    [TUNED_FIND]                = {"find",                {256, 64, 1, 16, 0, 0}},
    [TUNED_HISTOGRAM]           = {"histogram",           {256, 32, 1, 16, 0, 0}},
    [TUNED_TIES]                = {"ties",                {256, 96, 1, 16, 0, 4096}},
    [TUNED_SEGMENTED_REDUCE]    = {"segmented_reduce",    {256, 64, 1, 16, 0, 0}},
    [TUNED_ROW_TOTALS]          = {"row_totals",          {256, 64, 1, 32, 0, 0}},
    [TUNED_SHORT_TOTALS]        = {"short_totals",        {256, 32, 1, 32, 0, 0}},
    [TUNED_LONG_TOTALS]         = {"long_totals",         {256, 64, 1, 32, 0, 0}},
    [TUNED_SEGMENTED_SCAN]      = {"segmented_scan",      {256, 64, 1, 16, 0, 0}},
    [TUNED_SHORT_SEGMENTS]      = {"short_segments",      {256, 56, 1, 16, 0, 0}},
    [TUNED_LONG_SEGMENTS]       = {"long_segments",       {256, 96, 1, 16, 0, 0}},
    [TUNED_RADIX_SEGMENTS]      = {"radix_segments",      {256, 56, 1, 16, 0, 0}},
    [TUNED_RADIX_LONG_SEGMENTS] = {"radix_long_segments", {256, 88, 1, 16, 0, 0}},
    [TUNED_TOP_K]               = {"top_k",               {256, 64, 1, 16, 0, 0}},
    [TUNED_TOP_MANY]            = {"top_many",            {1024, 64, 1, 16, 0, 0}},
    [TUNED_COLUMNS]             = {"columns",             {256, 32, 1, 16, 0, 0}},
    [TUNED_REDUCE_BY_INDEX]     = {"reduce_by_index",     {256, 64, 1, 16, 0, 0}},
    [TUNED_SCAN_IN_RUNS]        = {"scan_in_runs",        {256, 128, 1, 16, 0, 0}},
    [TUNED_EXTREMES]            = {"extremes",            {256, 64, 1, 16, 0, 2048}},
    [TUNED_RUN_LENGTH_DECODE]   = {"run_length_decode",   {256, 64, 1, 16, 0, 0}},
    [TUNED_SEARCH]              = {"search",              {256, 64, 1, 16, 0, 512}},
};

// Small tiles compile faster, and reach many tiles sooner.
static const tuning software[TUNED_COUNT] = {
    [TUNED_MAP]                 = {64, 32, 1, 16, 0, 0},
    [TUNED_REDUCE]              = {64, 64, 1, 16, 0, 0},
    [TUNED_REDUCE_CLUSTER]      = {64, 32, 1, 16, 0, 64},
    [TUNED_SCAN]                = {128, 32, 1, 16, 0, 0},
    [TUNED_SCAN_WIDE]           = {128, 32, 1, 16, 0, 0},
    [TUNED_SELECT]              = {128, 32, 1, 16, 0, 0},
    [TUNED_REDUCE_BY_KEY]       = {128, 64, 1, 16, 0, 0},
    [TUNED_RADIX_KEYS]          = {256, 32, 1, 16, 0, 0},
    [TUNED_RADIX_WIDE]          = {256, 48, 1, 16, 0, 0},
    [TUNED_RADIX_PAIRS]         = {256, 32, 1, 16, 0, 0},
    [TUNED_RADIX_GROUP]         = {256, 8, 1, 16, 0, 0},
    [TUNED_RADIX_CLUSTER]       = {256, 12, 1, 16, 0, 0},
    [TUNED_RADIX_BASELINE]      = {32, 124, 1, 16, 0, 0},
    [TUNED_MERGE_SORT]          = {32, 44, 1, 16, 0, 0},
    [TUNED_MERGE]               = {64, 28, 1, 16, 0, 0},
    [TUNED_SET]                 = {64, 28, 1, 16, 0, 0},
    [TUNED_FIND]                = {64, 32, 1, 16, 0, 0},
    [TUNED_HISTOGRAM]           = {64, 32, 1, 16, 0, 0},
    [TUNED_TIES]                = {32, 96, 1, 16, 0, 64},
    [TUNED_SEGMENTED_REDUCE]    = {64, 32, 1, 16, 0, 0},
    [TUNED_ROW_TOTALS]          = {64, 32, 1, 16, 0, 0},
    [TUNED_SHORT_TOTALS]        = {64, 16, 1, 16, 0, 0},
    [TUNED_LONG_TOTALS]         = {64, 32, 1, 16, 0, 0},
    [TUNED_SEGMENTED_SCAN]      = {64, 32, 1, 16, 0, 0},
    [TUNED_SHORT_SEGMENTS]      = {32, 56, 1, 16, 0, 0},
    [TUNED_LONG_SEGMENTS]       = {64, 56, 1, 16, 0, 0},
    [TUNED_RADIX_SEGMENTS]      = {256, 8, 1, 16, 0, 0},
    [TUNED_RADIX_LONG_SEGMENTS] = {256, 24, 1, 16, 0, 0},
    [TUNED_TOP_K]               = {64, 32, 1, 16, 0, 0},
    [TUNED_TOP_MANY]            = {256, 32, 1, 16, 0, 0},
    [TUNED_COLUMNS]             = {64, 16, 1, 16, 0, 0},
    [TUNED_REDUCE_BY_INDEX]     = {64, 32, 1, 16, 0, 0},
    [TUNED_SCAN_IN_RUNS]        = {64, 64, 1, 16, 0, 0},
    [TUNED_EXTREMES]            = {64, 32, 1, 16, 0, 0},
    [TUNED_RUN_LENGTH_DECODE]   = {64, 32, 1, 16, 0, 0},
    [TUNED_SEARCH]              = {64, 16, 1, 16, 0, 0},
};

static const tuning hopper[TUNED_COUNT] = {
    [TUNED_MAP]                 = {256, 16, 1, 16, 0, 0},
    [TUNED_REDUCE]              = {512, 128, 2, 16, 4096, 0},
    [TUNED_REDUCE_CLUSTER]      = {512, 64, 1, 16, 0, 128},
    [TUNED_SCAN]                = {512, 128, 2, 16, 4096, 0},
    [TUNED_SCAN_WIDE]           = {256, 128, 3, 16, 4096, 0},
    [TUNED_SELECT]              = {512, 128, 2, 16, 4096, 0},
    [TUNED_REDUCE_BY_KEY]       = {256, 256, 2, 64, 3000, 0},
    [TUNED_RADIX_KEYS]          = {384, 160, 2, 16, 4096, 0},
    [TUNED_RADIX_WIDE]          = {384, 208, 2, 16, 4096, 0},
    [TUNED_RADIX_PAIRS]         = {384, 128, 2, 16, 4096, 0},
    [TUNED_RADIX_GROUP]         = {512, 32, 1, 16, 0, 0},
    [TUNED_RADIX_BASELINE]      = {128, 92, 1, 16, 0, 0},
    [TUNED_MERGE_SORT]          = {512, 92, 2, 16, 4096, 0},
    [TUNED_MERGE]               = {512, 60, 3, 16, 8000, 0},
    [TUNED_SET]                 = {256, 76, 4, 16, 4096, 0},
    [TUNED_FIND]                = {256, 64, 4, 16, 0, 0},
    [TUNED_HISTOGRAM]           = {512, 32, 4, 16, 0, 0},
    [TUNED_TIES]                = {256, 112, 4, 16, 1, 4096},
    [TUNED_SEGMENTED_REDUCE]    = {256, 128, 4, 32, 4096, 0},
    [TUNED_ROW_TOTALS]          = {256, 128, 4, 32, 0, 0},
    [TUNED_SHORT_TOTALS]        = {256, 32, 4, 32, 0, 0},
    [TUNED_LONG_TOTALS]         = {256, 128, 4, 32, 0, 0},
    [TUNED_SEGMENTED_SCAN]      = {256, 128, 3, 16, 4096, 0},
    [TUNED_SHORT_SEGMENTS]      = {256, 80, 4, 16, 4096, 0},
    [TUNED_LONG_SEGMENTS]       = {512, 96, 2, 16, 4096, 0},
    [TUNED_RADIX_SEGMENTS]      = {256, 80, 4, 16, 4096, 0},
    [TUNED_RADIX_LONG_SEGMENTS] = {512, 88, 2, 16, 4096, 0},
    [TUNED_TOP_K]               = {256, 128, 4, 16, 0, 0},
    [TUNED_TOP_MANY]            = {1024, 128, 1, 16, 0, 0},
    [TUNED_REDUCE_BY_INDEX]     = {256, 64, 4, 16, 1, 0},
    [TUNED_SCAN_IN_RUNS]        = {256, 256, 2, 16, 3000, 0},
    [TUNED_EXTREMES]            = {256, 128, 4, 16, 4096, 2048},
    [TUNED_RUN_LENGTH_DECODE]   = {256, 128, 4, 16, 0, 0},
    [TUNED_SEARCH]              = {256, 64, 4, 16, 0, 512},
};

static const tuning hopper_small[TUNED_COUNT] = {
    [TUNED_REDUCE]              = {256, 64, 2, 16, 0, 0},
    [TUNED_SCAN]                = {256, 64, 2, 16, 0, 0},
    [TUNED_SCAN_WIDE]           = {256, 64, 2, 16, 0, 0},
    [TUNED_SELECT]              = {256, 64, 2, 16, 0, 0},
    [TUNED_REDUCE_BY_KEY]       = {512, 64, 2, 16, 0, 0},
    [TUNED_RADIX_KEYS]          = {512, 32, 2, 16, 0, 0},
    [TUNED_RADIX_WIDE]          = {512, 64, 2, 16, 0, 0},
    [TUNED_RADIX_PAIRS]         = {512, 32, 2, 16, 0, 0},
    [TUNED_RADIX_BASELINE]      = {128, 60, 1, 16, 0, 0},
    [TUNED_MERGE_SORT]          = {256, 68, 2, 16, 0, 0},
    [TUNED_MERGE]               = {256, 28, 6, 16, 0, 0},
    [TUNED_SET]                 = {256, 28, 4, 16, 0, 0},
    [TUNED_HISTOGRAM]           = {512, 32, 2, 16, 0, 0},
    [TUNED_SCAN_IN_RUNS]        = {256, 128, 2, 16, 0, 0},
    [TUNED_EXTREMES]            = {256, 64, 4, 16, 0, 2048},
    [TUNED_RUN_LENGTH_DECODE]   = {256, 32, 4, 16, 0, 0},
};

static const tuning hopper_tiny[TUNED_COUNT] = {
    [TUNED_REDUCE]              = {256, 16, 1, 16, 0, 0},
    [TUNED_SCAN]                = {256, 16, 1, 16, 0, 0},
    [TUNED_SCAN_WIDE]           = {256, 16, 1, 16, 0, 0},
    [TUNED_SELECT]              = {256, 16, 1, 16, 0, 0},
    [TUNED_REDUCE_BY_KEY]       = {256, 32, 1, 16, 0, 0},
    [TUNED_SCAN_IN_RUNS]        = {256, 32, 1, 16, 0, 0},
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
            if (strncmp(word, any_gpu[i].name, length) != 0 || any_gpu[i].name[length] != '\0')
                continue;
            char *at = word + length;
            overrides[i].group = next_number(&at);
            overrides[i].item_bytes = next_number(&at);
            overrides[i].resident = next_number(&at);
            overrides[i].pack_bytes = next_number(&at);
            overrides[i].ahead_kib = next_number(&at);
            overrides[i].crossover_ki = next_number(&at);
        }
    }
}

tuning tuning_for(const impel_device_info *device, tuned primitive, uint64_t capacity)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_overrides);
    const bool is_hopper = strcmp(device->architecture, "sm_90") == 0;
    if (overrides[primitive].group && overrides[primitive].resident)
        return overrides[primitive];
    if (device->kind == IMPEL_DEVICE_SOFTWARE && software[primitive].group)
        return software[primitive];
    if (is_hopper && capacity <= TINY_INPUT && hopper_tiny[primitive].group)
        return hopper_tiny[primitive];
    if (is_hopper && capacity <= SMALL_INPUT && hopper_small[primitive].group)
        return hopper_small[primitive];
    return is_hopper && hopper[primitive].group ? hopper[primitive] : any_gpu[primitive].shape;
}
