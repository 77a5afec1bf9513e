// Runs programs. Values stay where they are whenever possible: a step gives an address, and only
// uses its buffer if it has to make or move something.
#include "backends/cpu/evaluation/flags.h"
#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/evaluation/packing.h"
#include "backends/cpu/evaluation/running.h"
#include "backends/cpu/prefetch.h"

#include <string.h>

enum {
    TESTED_SIP = 128, // how many wide structs are tested between prefetches
};

static uint64_t *list_of(const machine *m, const cpu_step *step, uint32_t list)
{
    return (void *)(m->buffers + (step->buffer + step->size + list * sizeof(uint64_t)) * m->lanes);
}

// to[i] = start + stride * (from ? from[i] : i)
CPU_SPECIALIZED void scale(uint64_t count, uint64_t *restrict to, const uint64_t *from,
                           uint64_t start, uint64_t stride)
{
    if (from) {
        for (uint64_t i = 0; i < count; i++)
            to[i] = start + from[i] * stride;
    } else {
        for (uint64_t i = 0; i < count; i++, start += stride)
            to[i] = start;
    }
}
CPU_VECTORIZE(void, scale,
              (uint64_t count, uint64_t *to, const uint64_t *from, uint64_t start, uint64_t stride),
              scale(count, to, from, start, stride));

CPU_SPECIALIZED bool all_below(uint64_t count, const uint64_t *indices, uint64_t bound)
{
    uint64_t beyond = 0;
    for (uint64_t i = 0; i < count; i++)
        beyond += indices[i] >= bound;
    return beyond == 0;
}
CPU_VECTORIZE(bool, all_below, (uint64_t count, const uint64_t *indices, uint64_t bound),
              return all_below(count, indices, bound));

CPU_SPECIALIZED bool count_up(uint64_t count, const uint64_t *indices)
{
    uint64_t differing = 0;
    for (uint64_t i = 0, expected = indices[0]; i < count; i++, expected++)
        differing |= indices[i] ^ expected;
    return differing == 0;
}
CPU_VECTORIZE(bool, count_up, (uint64_t count, const uint64_t *indices),
              return count_up(count, indices));

static const void *run_index(const machine *m, const cpu_step *step, const frame *at)
{
    if (at->indices)
        return at->indices;
    scale_levels[m->worker->level](at->count, buffer_of(m, step), NULL, at->start, at->stride);
    return buffer_of(m, step);
}

static const void *run_load(const machine *m, const cpu_step *step, const frame *at)
{
    const char *base = cpu_address(step->view->as.memory) + step->offset;
    const uint64_t pitch = step->view->type->size;
    void *values = buffer_of(m, step);
    if (at->indices)
        cpu_gather(step->size, at->count, values, base, pitch, at->indices);
    else if (at->stride == 1 && step->is_plain_array)
        return base + at->start * pitch;
    else
        cpu_copy_pitched(step->size, at->count, values, step->size, base + at->start * pitch,
                         at->stride * pitch);
    return values;
}

static void run_store(const machine *m, const cpu_step *step, const frame *at)
{
    char *base = cpu_address(step->view->as.memory) + step->offset;
    const uint64_t pitch = step->view->type->size;
    if (at->indices)
        cpu_scatter(step->size, at->count, base, pitch, at->indices, input_of(m, step, 0));
    else
        cpu_copy_pitched(step->size, at->count, base + at->start * pitch, at->stride * pitch,
                         input_of(m, step, 0), step->size);
}

static const void *run_pick(const machine *m, const cpu_step *step, const frame *at)
{
    if (!at->picks)
        return input_of(m, step, 0);
    cpu_gather(step->size, at->count, buffer_of(m, step), input_of(m, step, 0), step->size,
               at->picks);
    return buffer_of(m, step);
}

static const void *run_field(const machine *m, const cpu_step *step, const frame *at)
{
    cpu_copy_pitched(step->size, at->count, buffer_of(m, step), step->size,
                     (const char *)input_of(m, step, 0) + step->offset, step->inputs[0]->size);
    return buffer_of(m, step);
}

static const void *run_zip(const machine *m, const cpu_step *step, const frame *at)
{
    char *values = buffer_of(m, step);
    const uint32_t first_size = step->inputs[0]->size;
    if (step->input_count == 2 && step->inputs[1]->size == first_size &&
        step->size == 2 * first_size) {
        cpu_interleave(first_size, at->count, values, input_of(m, step, 0), input_of(m, step, 1));
        return values;
    }
    uint32_t filled = 0;
    for (uint32_t i = 0; i < step->input_count; i++)
        filled += step->inputs[i]->size;
    // Old scratch must not reach the output by way of the padding.
    if (filled < step->size)
        memset(values, 0, at->count * step->size);
    for (uint32_t i = 0; i < step->input_count; i++) {
        const uint32_t size = step->inputs[i]->size;
        cpu_copy_pitched(size, at->count, values + step->view->type->fields[i].offset, step->size,
                         input_of(m, step, i), size);
    }
    return values;
}

static void find_captures(const impel_view *view, const void **captures)
{
    for (uint32_t i = 0; view->kind == IMPEL_VIEW_APPLY && i < view->child_count; i++) {
        const impel_role role = view->as.op->parameters[i].role;
        if (role == IMPEL_ROLE_VALUE)
            *captures++ = view->children[i]->as.constant;
        else if (role != IMPEL_ROLE_ARGUMENT)
            *captures++ = cpu_address(view->children[i]->as.memory);
    }
}

// A vector loop that takes one field from each of many structs loads them out of order, and the
// processor then does not fetch ahead by itself.
static void test_in_sips(const cpu_step *step, const void *const *captures, uint64_t count,
                         const char *structs, char *results)
{
    const uint64_t size = step->inputs[0]->size;
    const char *ahead = (const char *)((uintptr_t)structs + 2 * size * TESTED_SIP);
    for (uint64_t done = 0, taken; done < count; done += taken) {
        taken = cpu_sip(ahead, size, done, count, TESTED_SIP);
        step->loops->map(captures, taken, &(const void *){structs + done * size}, results + done);
    }
}

static const void *run_call(const machine *m, const cpu_step *step, const frame *at)
{
    const void *captures[IMPEL_MAX_PARAMETERS];
    const void *arguments[IMPEL_MAX_PARAMETERS];
    find_captures(step->view, captures);
    for (uint32_t i = 0; i < step->input_count; i++)
        arguments[i] = input_of(m, step, i);
    if (step->tests_wide_array && cpu_machine_fetches_deeply)
        test_in_sips(step, captures, at->count, input_of(m, step, 0), buffer_of(m, step));
    else
        step->loops->map(captures, at->count, arguments, buffer_of(m, step));
    return buffer_of(m, step);
}

static const void *run_blend(const machine *m, const cpu_step *step, const frame *at)
{
    cpu_blend(m->worker->level, step->size, at->count, buffer_of(m, step), input_of(m, step, 0),
              input_of(m, step, 1), input_of(m, step, 2));
    return buffer_of(m, step);
}

// Runs a nested sequence on some of the lanes, and puts what it reads among the step's values.
static void run_part(const machine *m, const cpu_step *step, uint32_t side, const frame *part)
{
    const void *values = cpu_run_sequence(m, &step->nested[side], part);
    if (values)
        cpu_scatter(step->size, part->count, buffer_of(m, step), step->size, part->picks, values);
}

// For a condition that is the same in every lane.
static const void *run_one_side(const machine *m, const cpu_step *step, const frame *at, bool holds)
{
    // The fields were just stored one by one. A wider load of them would have to wait for every
    // earlier store, some of which may be missing the cache.
    const frame whole = {cpu_loaded_now(at->count), at->start, cpu_loaded_now(at->stride),
                         at->indices, NULL};
    return cpu_run_sequence(m, &step->nested[!holds], &whole);
}

static const void *run_choose(const machine *m, const cpu_step *step, const frame *at,
                              const bool *conditions)
{
    const uint64_t held = cpu_count_true(m->worker->level, at->count, conditions);
    if (held == 0 || held == at->count)
        return run_one_side(m, step, at, held > 0);
    // Both sides get their lanes before either can write over the conditions.
    uint64_t counts[2] = {0, 0};
    for (uint32_t side = 0; side < 2; side++) {
        if (step->nested[side].result || step->nested[side].first)
            counts[side] =
                cpu_indices_where(m->worker, at->count, list_of(m, step, side), conditions, !side);
    }
    uint64_t *indices = list_of(m, step, 2);
    for (uint32_t side = 0; side < 2; side++) {
        const frame part = {
            .count = counts[side], .indices = indices, .picks = list_of(m, step, side)};
        if (at->indices)
            cpu_gather(sizeof *indices, part.count, indices, at->indices, sizeof *indices,
                       part.picks);
        else
            scale_levels[m->worker->level](part.count, indices, part.picks, at->start, at->stride);
        run_part(m, step, side, &part);
    }
    return buffer_of(m, step);
}

static const void *run_choose_by_index(const machine *m, const cpu_step *step, const frame *at)
{
    const bool is_equality = step->view->children[0]->as.builtin == IMPEL_BUILTIN_EQUAL;
    const uint64_t number = at->count > 0 ? *(const uint64_t *)input_of(m, step, 0) : 0;
    if (!at->indices && at->stride == 1 && at->start + at->count >= at->start &&
        number - at->start >= at->count)
        return run_one_side(m, step, at, !is_equality && at->start < number);
    // run_choose needs this list only when it has done with the conditions.
    bool *conditions = (bool *)list_of(m, step, 2);
    for (uint64_t lane = 0; lane < at->count; lane++) {
        const uint64_t index = at->indices ? at->indices[lane] : at->start + lane * at->stride;
        conditions[lane] = is_equality ? index == number : index < number;
    }
    return run_choose(m, step, at, conditions);
}

static const void *run_affine(const machine *m, const cpu_step *step, const frame *at)
{
    const uint64_t start = step->view->as.affine.start;
    const uint64_t stride = step->view->as.affine.stride;
    frame moved = {
        .count = at->count, .start = start + at->start * stride, .stride = at->stride * stride};
    if (at->indices && stride != 0) {
        scale_levels[m->worker->level](at->count, list_of(m, step, 0), at->indices, start, stride);
        moved.indices = list_of(m, step, 0);
    }
    return cpu_run_sequence(m, &step->nested[0], &moved);
}

static const void *run_gather(const machine *m, const cpu_step *step, const frame *at)
{
    const uint64_t *wanted = input_of(m, step, 0);
    const uint64_t bound = step->view->as.bound;
    // Consecutive indices need no gather. A slice whose start is on the device gives those.
    const uint64_t last = at->count - 1;
    if (at->count > 1 && wanted[0] < wanted[last] && wanted[last] < bound &&
        wanted[last] - wanted[0] == last && count_up_levels[m->worker->level](at->count, wanted))
        return cpu_run_sequence(m, &step->nested[0],
                                &(frame){.count = at->count, .start = wanted[0], .stride = 1});
    if (all_below_levels[m->worker->level](at->count, wanted, bound))
        return cpu_run_sequence(m, &step->nested[0],
                                &(frame){.count = at->count, .indices = wanted});

    cpu_fault(m->worker, IMPEL_FAULT_INDEX);
    uint64_t *indices = list_of(m, step, 0);
    uint64_t *picks = list_of(m, step, 1);
    frame valid = {.indices = indices, .picks = picks};
    for (uint64_t lane = 0; lane < at->count; lane++) {
        indices[valid.count] = wanted[lane];
        picks[valid.count] = lane;
        valid.count += wanted[lane] < bound;
    }
    memset(buffer_of(m, step), 0, at->count * step->size);
    if (valid.count > 0)
        run_part(m, step, 0, &valid);
    return buffer_of(m, step);
}

static const void *run_access_at(const machine *m, const cpu_step *step, const frame *at)
{
    const uint32_t size = step->view->type->size;
    const cpu_indexed array = {cpu_address(step->view->children[0]->as.memory),
                               step->view->as.bound, input_of(m, step, 0)};
    const bool are_valid = step->kind == STEP_LOAD_AT
                               ? cpu_gather_checked(size, at->count, buffer_of(m, step), array)
                               : cpu_scatter_checked(size, at->count, array, input_of(m, step, 1));
    if (!are_valid)
        cpu_fault(m->worker, IMPEL_FAULT_INDEX);
    return buffer_of(m, step);
}

static const void *run_step(const machine *m, const cpu_step *step, const frame *at)
{
    switch (step->kind) {
    case STEP_CONSTANT:
        return step->constants;
    case STEP_INDEX:
        return run_index(m, step, at);
    case STEP_LOAD:
        return run_load(m, step, at);
    case STEP_STORE:
        run_store(m, step, at);
        break;
    case STEP_PICK:
        return run_pick(m, step, at);
    case STEP_FIELD:
        return run_field(m, step, at);
    case STEP_ZIP:
        return run_zip(m, step, at);
    case STEP_CALL:
        return run_call(m, step, at);
    case STEP_BLEND:
        return run_blend(m, step, at);
    case STEP_CHOOSE:
        return run_choose(m, step, at, input_of(m, step, 0));
    case STEP_CHOOSE_BY_INDEX:
        return run_choose_by_index(m, step, at);
    case STEP_AFFINE:
        return run_affine(m, step, at);
    case STEP_GATHER:
        return run_gather(m, step, at);
    case STEP_LOAD_AT:
    case STEP_STORE_AT:
        return run_access_at(m, step, at);
    case STEP_SEARCH:
        return cpu_run_search_step(m, step, at);
    case STEP_ARGUMENT:
        break;
    }
    return NULL;
}

const void *cpu_run_sequence(const machine *m, const cpu_sequence *steps, const frame *at)
{
    for (const cpu_step *step = steps->first; step; step = step->next)
        m->values[step->slot] = run_step(m, step, at);
    return steps->result ? m->values[steps->result->slot] : NULL;
}

static char *element_of(const cpu_program *program, uint64_t index)
{
    return (char *)((uintptr_t)cpu_address(program->memory->as.memory) + index * program->size);
}

static void move_elements(const cpu_program *program, uint64_t count, void *to, const void *from)
{
    if (count > 0 && to != from)
        memmove(to, from, count * program->size);
}

// The step that can write the program's results straight to their destination, which saves a copy.
// That is a final call, or the load of a final gather. Otherwise NULL.
static inline const cpu_step *last_step(const cpu_step *result)
{
    const cpu_step *const gathered =
        result && result->kind == STEP_GATHER ? result->nested[0].result : NULL;
    if (gathered && gathered->kind == STEP_LOAD)
        return gathered;
    return result && (result->kind == STEP_CALL || result->kind == STEP_LOAD_AT) ? result : NULL;
}

// The lanes have `indices`, or if that is NULL they count up from `start`.
CPU_SPECIALIZED void run_program(const cpu_worker *worker, const cpu_program *program,
                                 uint64_t start, const uint64_t *indices, uint64_t count,
                                 const void *a, const void *b, void *results)
{
    machine m = {
        .worker = worker,
        .lanes = program->lanes,
        .values = (const void **)worker->blocks,
        .buffers = worker->blocks + cpu_slot_bytes(program),
        .last = last_step(program->steps.result),
    };
    const char *const arguments[2] = {a, b};
    for (uint64_t done = 0; done < count; done += m.lanes) {
        for (uint32_t i = 0; i < 2; i++) {
            const cpu_step *argument = program->arguments[i];
            m.values[argument->slot] = arguments[i] ? arguments[i] + done * argument->size : NULL;
        }
        m.results = results ? (char *)results + done * program->size : NULL;
        const frame block = {.count = min_u64(m.lanes, count - done),
                             .start = start + done,
                             .stride = 1,
                             .indices = indices ? indices + done : NULL};
        const void *values = cpu_run_sequence(&m, &program->steps, &block);
        if (results && values)
            move_elements(program, block.count, m.results, values);
    }
}

void cpu_evaluate(const cpu_worker *worker, const cpu_program *program, uint64_t start,
                  uint64_t count, const void *a, const void *b, void *results)
{
    if (program->memory)
        move_elements(program, count, results, element_of(program, start));
    else
        run_program(worker, program, start, NULL, count, a, b, results);
}

void cpu_read_at(const cpu_worker *worker, const cpu_program *program, const uint64_t *indices,
                 uint64_t count, void *results)
{
    if (program->memory)
        cpu_gather(program->size, count, results, element_of(program, 0), program->size, indices);
    else
        run_program(worker, program, 0, indices, count, NULL, NULL, results);
}

void cpu_write_at(const cpu_worker *worker, const cpu_program *program, const uint64_t *indices,
                  uint64_t count, const void *values)
{
    if (program->memory)
        cpu_scatter(program->size, count, element_of(program, 0), program->size, indices, values);
    else
        run_program(worker, program, 0, indices, count, values, NULL, NULL);
}

const void *cpu_read(const cpu_worker *worker, const cpu_program *program, uint64_t start,
                     uint64_t count, void *buffer)
{
    if (program->memory)
        return element_of(program, start);
    const cpu_step *const result = program->steps.result;
    if (result->kind == STEP_CONSTANT && count <= program->lanes)
        return result->constants;
    cpu_evaluate(worker, program, start, count, NULL, NULL, buffer);
    return buffer;
}

void cpu_write(const cpu_worker *worker, const cpu_program *program, uint64_t start, uint64_t count,
               const void *values)
{
    if (program->memory)
        move_elements(program, count, element_of(program, start), values);
    else
        cpu_evaluate(worker, program, start, count, values, NULL, NULL);
}

void cpu_write_within(const cpu_worker *worker, const cpu_program *program, uint64_t capacity,
                      uint64_t start, uint64_t count, const void *values)
{
    const uint64_t fitting = min_u64(count, capacity - min_u64(capacity, start));
    if (fitting < count)
        cpu_fault(worker, IMPEL_FAULT_OUTPUT);
    if (fitting > 0)
        cpu_write(worker, program, start, fitting, values);
}

void *cpu_destination(const cpu_program *program, uint64_t start, void *buffer)
{
    return program->memory ? element_of(program, start) : buffer;
}

const char *cpu_uncached(const cpu_program *program, uint64_t length, uint64_t index)
{
    return program->memory && length * program->size > CPU_UNCACHED_BYTES
               ? element_of(program, index)
               : NULL;
}

void cpu_fetch_ahead(const cpu_program *program, uint64_t length, uint64_t start, uint64_t count)
{
    const char *const memory = program ? cpu_uncached(program, length, start) : NULL;
    if (memory)
        cpu_prefetch((const void *)((uintptr_t)memory + CPU_FETCHED_AHEAD), count * program->size);
}

uint64_t cpu_buffer_bytes(const cpu_program *program, uint64_t count)
{
    return !program || program->memory ? 0 : count * program->size;
}

void cpu_fault(const cpu_worker *worker, impel_fault fault)
{
    __atomic_store_n(worker->fault, fault, __ATOMIC_RELAXED);
}

static const impel_loops *loops_of_call(const cpu_program *program, uint32_t arity,
                                        const void **captures)
{
    static const impel_loops none;
    const cpu_step *call = program ? program->steps.result : NULL;
    if (!call || call->kind != STEP_CALL || call->input_count != arity)
        return &none;
    for (uint32_t i = 0; i < arity; i++) {
        if (call->inputs[i] != program->arguments[i])
            return &none;
    }
    if (captures)
        find_captures(call->view, captures);
    return call->loops;
}

const impel_loops *cpu_direct_loops(const cpu_program *program, const void **captures)
{
    return loops_of_call(program, 2, captures);
}

const impel_loops *cpu_unary_loops(const cpu_program *program, const void **captures)
{
    return loops_of_call(program, 1, captures);
}

void cpu_apply(const cpu_worker *worker, const cpu_program *program, uint64_t count, const void *a,
               const void *b, void *results)
{
    const void *captures[IMPEL_MAX_PARAMETERS];
    const impel_loops *const loops = cpu_direct_loops(program, captures);
    cpu_apply_loops(worker, program, loops, captures, count, a, b, results);
}
