// Runs work-items as fibers. Each runs until it has to wait, and a seeded choice picks the next, so
// a missing barrier or a trust in the order of groups gives a wrong answer, the same one each time.
#include "machine.h"

#define IMPEL_SIM_HOST
#include "prelude.cl"

#include <string.h>
#include <sys/mman.h>

enum {
    STACK_BYTES = 256 << 10,
    GUARD_BYTES = 64 << 10
};

#ifdef __x86_64__
// swapcontext makes a system call each time, and a sort switches millions of times.
typedef void *context;
void context_switch(context *from, const context *to);
__asm__(".pushsection .text; context_switch:"
        "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15;"
        "mov %rsp, (%rdi); mov (%rsi), %rsp;"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret; .popsection");

static void context_start(context *fiber, char *stack, size_t bytes, void (*function)(void))
{
    void (*const frame[8])(void) = {[6] = function}; // six registers, `function`, no caller
    *fiber = memcpy(stack + bytes - sizeof frame, frame, sizeof frame);
}
#else
#include <ucontext.h>
typedef ucontext_t context;
#define context_switch swapcontext

static void context_start(context *fiber, char *stack, size_t bytes, void (*function)(void))
{
    getcontext(fiber);
    fiber->uc_stack = (stack_t){.ss_sp = stack, .ss_size = bytes};
    makecontext(fiber, function, 0);
}
#endif

typedef struct meeting {
    uint32_t arrived;
    int line;
} meeting;

typedef struct subgroup {
    meeting meeting;
    uint32_t round; // lanes still read one round's values while others write the next's
    uint32_t values[2][MAX_WIDTH];
} subgroup;

typedef struct group {
    uint32_t index;
    uint32_t unfinished;
    void *shared;
    meeting meeting;
    subgroup subgroups[MAX_GROUP_SIZE / 32];
    uint32_t ready_count;
    uint32_t ready[MAX_GROUP_SIZE];
    context items[MAX_GROUP_SIZE];
    char *stacks[MAX_GROUP_SIZE]; // kept between launches
} group;

static struct {
    struct impel_sim seen;
    sim_kernel kernel;
    const impel_launch *launch;
    uint64_t random;
    context scheduler;
    group *running;
    uint32_t turns; // left before another group is chosen
    bool diverged;
    group groups[MAX_RESIDENT];
} machine;

static uint32_t random_below(uint32_t bound)
{
    machine.random = machine.random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((machine.random >> 32) * bound >> 32);
}

// Takes a ready item of the running group, if its turn goes on.
static context *next_context(void)
{
    group *own = machine.running;
    if (machine.turns == 0 || own->ready_count == 0)
        return &machine.scheduler;
    machine.turns--;
    uint32_t *chosen = &own->ready[random_below(own->ready_count)];
    machine.seen.thread = *chosen;
    *chosen = own->ready[--own->ready_count];
    return &own->items[machine.seen.thread];
}

static void suspend(void)
{
    context *own = &machine.running->items[machine.seen.thread];
    context *next = next_context();
    if (next != own)
        context_switch(own, next);
}

// Counts an arrival of the `count` items from `first` on; the last one makes them all ready.
static bool arrive(meeting *place, uint32_t first, uint32_t count, int line)
{
    machine.diverged |= place->arrived > 0 && place->line != line;
    place->line = line;
    if (++place->arrived < count)
        return false;
    place->arrived = 0;
    for (uint32_t item = first; item < first + count; item++)
        machine.running->ready[machine.running->ready_count++] = item;
    return true;
}

static void barrier(int line)
{
    arrive(&machine.running->meeting, 0, machine.launch->group_size, line);
    suspend();
}

static const unsigned *exchange(unsigned value, int line)
{
    const uint32_t width = machine.seen.width;
    const uint32_t first = machine.seen.thread & ~(width - 1);
    const uint32_t rest = machine.launch->group_size - first;
    subgroup *own = &machine.running->subgroups[first / width];
    uint32_t *values = own->values[own->round % 2];
    values[machine.seen.thread - first] = value;
    own->round += arrive(&own->meeting, first, rest < width ? rest : width, line);
    suspend();
    return values;
}

static void pause_group(void)
{
    machine.running->ready[machine.running->ready_count++] = machine.seen.thread;
    machine.turns = 0;
    suspend();
}

// NULL, and so a crash, for a group that has not started or has ended.
static void *shared_of(unsigned index)
{
    for (const group *slot = machine.groups; slot < machine.groups + MAX_RESIDENT; slot++)
        if (slot->index == index && slot->unfinished > 0)
            return slot->shared;
    return NULL;
}

// It never returns, so it must leave AddressSanitizer nothing to clean up: no local variables.
static void run_item(void)
{
    machine.kernel(&machine.seen, machine.launch->words);
    machine.running->unfinished--;
    suspend();
}

static impel_status start_group(group *slot, uint32_t index)
{
    const impel_launch *launch = machine.launch;
    memset(slot->shared, 0xa5, launch->local_bytes); // local memory starts as rubbish
    memset(slot->subgroups, 0, sizeof slot->subgroups);
    slot->meeting.arrived = 0;
    slot->index = index;
    slot->unfinished = slot->ready_count = launch->group_size;
    for (uint32_t item = 0; item < launch->group_size; item++) {
        if (!slot->stacks[item]) {
            char *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
            if (stack == MAP_FAILED)
                return services->fail(IMPEL_ERROR_OUT_OF_MEMORY, "sim: no memory for a stack");
            (void)mprotect(stack, GUARD_BYTES, PROT_NONE);
            slot->stacks[item] = stack;
        }
        // Stacks of one size would all have their tops in the same few lines of the cache.
        const size_t bytes = STACK_BYTES - (size_t)(item % 128) * 320;
        context_start(&slot->items[item], slot->stacks[item], bytes, run_item);
        slot->ready[item] = item;
    }
    return IMPEL_OK;
}

static impel_status schedule(uint32_t resident, bool ordered)
{
    const uint32_t count = machine.launch->group_count;
    const uint64_t stride = ordered ? 1 : 2147483659; // a prime above any count visits each once
    const uint64_t first = ordered ? 0 : random_below(count);
    // Beforehand, since a cluster that stopped half way would leave its barrier out of step.
    for (group *slot = machine.groups; slot < machine.groups + resident; slot++)
        if (!(slot->shared = services->allocate(machine.launch->local_bytes + 1)))
            return IMPEL_ERROR_OUT_OF_MEMORY;
    for (uint32_t started = 0, finished = 0; finished < count;) {
        group *own = machine.running = &machine.groups[random_below(resident)];
        if (own->unfinished == 0 && started == count)
            continue;
        if (own->unfinished == 0)
            IMPEL_TRY(start_group(own, (uint32_t)((first + stride * started++) % count)));
        machine.seen.group = own->index;
        machine.turns = 1U << random_below(16);
        context_switch(&machine.scheduler, next_context());
        if (machine.diverged || (own->unfinished > 0 && own->ready_count == 0))
            return services->fail(IMPEL_ERROR_SYSTEM,
                                  "sim: the items of group %u do not all reach the same barrier "
                                  "or sub-group operation",
                                  own->index);
        finished += own->unfinished == 0;
    }
    return IMPEL_OK;
}

impel_status machine_run(sim_settings settings, sim_kernel kernel, const impel_launch *launch)
{
    machine.seen = (struct impel_sim){.width = settings.width,
                                      .cluster_groups = settings.resident,
                                      .shared_of = shared_of,
                                      .barrier = barrier,
                                      .exchange = exchange,
                                      .pause = pause_group};
    machine.kernel = kernel;
    machine.launch = launch;
    machine.random = (uint64_t)settings.seed << 32 | launch->group_count;
    machine.diverged = false;
    const impel_status status = schedule(settings.resident, settings.ordered);
    for (group *slot = machine.groups; slot < machine.groups + settings.resident; slot++) {
        services->release(slot->shared);
        slot->shared = NULL;
        slot->unfinished = 0;
    }
    return status;
}
