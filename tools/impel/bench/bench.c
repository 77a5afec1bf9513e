// `impel bench`: times blocking calls on the host's clock, and checks what they give.
#include "../json.h"
#include "job.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FEWEST_RUNS = 5,
    MOST_RUNS = 201,
    MAX_ROWS = 128,
};

static const double enough_seconds = 0.2;
static const uint64_t usual_size = UINT64_C(1) << 24;
static const uint64_t largest_size = UINT64_C(1) << 31; // the inputs' indices are 32-bit

// Every run has new data, which is made outside the timed part.
static impel_status time_one_run(job *j, generator *seeds, double *seconds)
{
    IMPEL_TRY(job_fill(j, draw(seeds)));
    const double start = seconds_now();
    IMPEL_TRY(j->row->run(j));
    *seconds = seconds_now() - start;
    return IMPEL_OK;
}

static impel_status time_job(job *j, double *median)
{
    generator seeds = {(uint64_t)(1e9 * seconds_now())};
    double times[MOST_RUNS];
    IMPEL_TRY(job_allocate(j));
    IMPEL_TRY(time_one_run(j, &seeds, &times[0])); // compiles, and stocks the pool
    const double deadline = seconds_now() + enough_seconds;
    size_t count = 0;
    while (count < FEWEST_RUNS || (count < MOST_RUNS && seconds_now() < deadline))
        IMPEL_TRY(time_one_run(j, &seeds, &times[count++]));
    *median = median_of(times, count);
    return job_fetch(j);
}

// False, with a message, if the row could not run or its result is wrong.
static bool measure(const row *timed, uint64_t size, double *median)
{
    job j = {.row = timed, .n = size};
    const bool ran = time_job(&j, median) == IMPEL_OK;
    const bool right = ran && timed->check(&j);
    if (!right)
        fprintf(stderr, "impel: %s: %s\n", timed->name,
                ran ? "the result is wrong" : impel_error());
    job_release(&j);
    return right;
}

static void print_row(const options *given, const row *timed, double seconds, double copy_rate,
                      bool first)
{
    const double rate = timed->traffic * (double)given->size / seconds;
    if (given->json) {
        printf("%s\n  ", first ? "" : ",");
        json_string("{\"name\": ", timed->name);
        printf(", \"n\": %" PRIu64
               ", \"median_us\": %.2f, \"gb_per_s\": %.2f, \"copy_share\": %.4f}",
               given->size, 1e6 * seconds, 1e-9 * rate, rate / copy_rate);
    } else {
        printf("%-32s %12.1f %10.1f %8.1f%%\n", timed->name, 1e6 * seconds, 1e-9 * rate,
               100 * rate / copy_rate);
    }
    fflush(stdout);
}

static bool run_rows(const options *given, const row *const *chosen, size_t count)
{
    const impel_device_info *device = selected_device();
    const row *copy = &streaming_rows[0];
    double copy_seconds = 0;
    if (device == NULL || !measure(copy, given->size, &copy_seconds))
        return false;
    const double copy_rate = copy->traffic * (double)given->size / copy_seconds;
    if (given->json) {
        putchar('[');
    } else {
        printf("%s:%" PRIu32 " (%s), %" PRIu64 " elements\n", device->backend, device->index,
               device->name, given->size);
        printf("GB/s counts each input and output once, however many passes are made.\n\n");
        printf("%-32s %12s %10s %9s\n", "name", "median us", "GB/s", "of copy");
    }
    size_t printed = 0;
    for (size_t i = 0; i < count; i++) {
        double seconds = copy_seconds;
        if (chosen[i] == copy || measure(chosen[i], given->size, &seconds))
            print_row(given, chosen[i], seconds, copy_rate, printed++ == 0);
    }
    if (given->json)
        puts("\n]");
    return printed == count;
}

int command_bench(const options *asked)
{
    options sized = *asked;
    sized.size = asked->size > 0 ? asked->size : usual_size;
    const options *given = &sized;
    static const row *const lists[] = {streaming_rows, ordering_rows};
    const row *chosen[MAX_ROWS];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const row *each = lists[i]; each->name != NULL && count < MAX_ROWS; each++) {
            if (options_select(given, each->name))
                chosen[count++] = each;
        }
    }
    if (given->size > largest_size) {
        fputs("impel: --size is at most 2^31\n", stderr);
        return EXIT_USAGE;
    }
    if (count == 0) {
        fputs("impel: no row matches; --list shows the names\n", stderr);
        return EXIT_FAILURE;
    }
    for (size_t i = 0; given->list && i < count; i++)
        puts(chosen[i]->name);
    return given->list || run_rows(given, chosen, count) ? EXIT_SUCCESS : EXIT_FAILURE;
}
