// Plans and launches device/histogram.cl.
#include "kernels/primitives/primitives.h"

#include "histogram.cl.h"
#include "popular_bins.cl.h"

#define MOST_SLOTS 8192
#define MOST_ITEMS 32

// A bin has at most 32 copies, one for each bank of local memory. More would not help.
#define MOST_COPIES 32
#define SPARE_SLOTS MOST_COPIES

enum {
    ENTRY_CLEAR,
    ENTRY_COUNT
};

static const device_source source = {
    "histogram", {popular_bins_cl, histogram_cl}, {"histogram_clear", "histogram_count"}};

static uint64_t count_words(const impel_histogram_task *histogram)
{
    return histogram->counts->type->size / sizeof(uint32_t);
}

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_histogram_task *const histogram = &task->as.histogram;
    uint32_t slots = MOST_SLOTS;
    while (slots > 2 &&
           (slots + SPARE_SLOTS + 32) * sizeof(uint32_t) > kernel_device(built)->local_bytes)
        slots /= 2;
    const bool sampled = histogram->bin_count > slots;
    uint64_t copies = 1;
    while (copies < MOST_COPIES && 2 * copies * histogram->bin_count <= slots)
        copies *= 2;

    kernel_length(built, "length_of", task->length);
    kernel_reader(built, "bins", histogram->bins, TILED);
    kernel_pointer(built, "counts", "u32", &histogram->counts->as.memory);
    kernel_scalar(built, "bin_count", histogram->bin_count);
    kernel_scalar(built, "copies", copies);
    kernel_define(built, "COUNT_WORDS", count_words(histogram));
    kernel_define(built, "SAMPLED", sampled);
    kernel_define(built, "SLOTS", sampled ? slots / 2 : slots);
    kernel_define(built, "SPARE_SLOTS", SPARE_SLOTS);
    kernel_fit(built, (demand){TUNED_HISTOGRAM, task->length.capacity,
                               .local_fixed = (slots + SPARE_SLOTS) * (uint32_t)sizeof(uint32_t),
                               .most_items = MOST_ITEMS, .passes_through = true});
    return kernel_finish(built, &source,
                         groups_for(built, histogram->bin_count * count_words(histogram)));
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    const impel_histogram_task *const histogram = &task->as.histogram;
    const uint64_t groups = looping_groups_for(built, task->length.capacity);
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_CLEAR,
                            groups_for(built, histogram->bin_count * count_words(histogram)), 0));
    return kernel_launch(built, queue, ENTRY_COUNT, groups, groups);
}

const primitive histogram_primitive = {plan, launch};
