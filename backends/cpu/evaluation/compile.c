// Turns a view into the steps of a program. A view that is shared is evaluated once.
#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/evaluation/numbers.h"
#include "backends/cpu/evaluation/step.h"
#include "backends/cpu/structs/fuse.h"
#include "backends/cpu/text/text.h"

enum {
    BLOCK_BYTES = 32 * 1024,
    MAX_LANES = 2048,
    WIDE_BYTES = 16,     // structs of this size or more may be prefetched while they are tested
    MAX_SPECULATED = 24, // views on the two sides of a blend
};

typedef struct builder {
    cpu_compiler *compiler;
    cpu_program *program;
    uint64_t lane_bytes;
    cpu_step *constants;
} builder;

// The part of a view that has one index and one set of arguments.
typedef struct scope {
    builder *builder;
    struct scope *outer;
    bool same_as_outer; // in index and arguments, so that its values hold here too
    cpu_sequence *steps;
    cpu_step *arguments[3]; // NULL until taken from the outer scope
    cpu_step *known;
} scope;

static cpu_step *read_view(scope *in, const impel_view *view);
static void write_view(scope *in, const impel_view *view, cpu_step *value);

void *cpu_allocate(cpu_compiler *compiler, size_t bytes)
{
    if (compiler->status != IMPEL_OK)
        return NULL;
    void *memory = cpu_services->plan_allocate(compiler->plan, bytes);
    if (!memory)
        compiler->status = IMPEL_ERROR_OUT_OF_MEMORY;
    return memory;
}

static cpu_step *refuse(const scope *in, const impel_view *view)
{
    if (in->builder->compiler->status == IMPEL_OK) {
        in->builder->compiler->status = cpu_services->fail(
            IMPEL_ERROR_UNSUPPORTED, "the CPU backend cannot use a view of kind %d on %s here",
            (int)view->kind, view->type->name);
    }
    return NULL;
}

// Like every function here that gives a step, NULL after a failure.
static cpu_step *new_step(builder *b, cpu_step_kind kind, uint32_t size, uint32_t input_count,
                          uint32_t lists)
{
    cpu_step *step = cpu_allocate(b->compiler, sizeof *step + input_count * sizeof(cpu_step *));
    if (!step)
        return NULL;
    step->kind = kind;
    step->size = size;
    step->slot = b->program->slot_count++;
    // There are at least 16 lanes, so this aligns the buffer for any element of this size.
    if (size % 32 == 0)
        b->lane_bytes = round_up(b->lane_bytes, 4);
    step->buffer = b->lane_bytes;
    step->input_count = input_count;
    if (kind != STEP_CONSTANT && kind != STEP_STORE)
        b->lane_bytes += size + lists * sizeof(uint64_t);
    return step;
}

static cpu_step *append(const scope *in, cpu_step *step)
{
    if (!step || in->builder->compiler->status != IMPEL_OK)
        return NULL;
    *(in->steps->last ? &in->steps->last->next : &in->steps->first) = step;
    in->steps->last = step;
    return step;
}

static cpu_step *append_unary(const scope *in, cpu_step_kind kind, uint32_t size, cpu_step *input)
{
    cpu_step *step = new_step(in->builder, kind, size, 1, 0);
    if (step)
        step->inputs[0] = input;
    return append(in, step);
}

static cpu_step *pick(const scope *in, cpu_step *outer)
{
    if (!outer || outer->kind == STEP_CONSTANT)
        return outer;
    return append_unary(in, STEP_PICK, outer->size, outer);
}

static cpu_step *argument(scope *in, const impel_view *view)
{
    cpu_step **step = &in->arguments[view->as.position];
    if (!*step)
        *step = in->outer ? pick(in, argument(in->outer, view)) : refuse(in, view);
    if (*step && (*step)->kind == STEP_ARGUMENT)
        (*step)->size = view->type->size;
    return *step;
}

static cpu_step *remember(scope *in, const impel_view *view, cpu_step *step)
{
    if (step) {
        step->source = view;
        step->known_before = in->known;
        in->known = step;
    }
    return step;
}

static cpu_step *known_here(const scope *in, const impel_view *view)
{
    cpu_step *step = in->known;
    while (step && step->source != view)
        step = step->known_before;
    return step;
}

static cpu_step *recall(scope *in, const impel_view *view)
{
    cpu_step *step = known_here(in, view);
    if (step || !in->same_as_outer || view->kind == IMPEL_VIEW_CONSTANT)
        return step;
    return remember(in, view, pick(in, recall(in->outer, view)));
}

// Whether evaluating `view` where it is not wanted can do no harm, and costs less than `budget`.
static bool can_speculate(const scope *in, const impel_view *view, uint32_t *budget)
{
    if (*budget == 0)
        return false;
    --*budget;
    if (known_here(in, view))
        return true;
    switch (view->kind) {
    case IMPEL_VIEW_MEMORY:
    case IMPEL_VIEW_GATHER:
    case IMPEL_VIEW_AFFINE:
    case IMPEL_VIEW_APPLY:
    case IMPEL_VIEW_SEARCH:
        return false;
    default:
        break;
    }
    for (uint32_t i = 0; i < view->child_count; i++) {
        if (!can_speculate(in, view->children[i], budget))
            return false;
    }
    return true;
}

// A LOAD, or a STORE of `value`, for MEMORY or one field of it.
static cpu_step *access_memory(const scope *in, const impel_view *view, cpu_step *value)
{
    cpu_step *step = append_unary(in, value ? STEP_STORE : STEP_LOAD, view->type->size, value);
    if (!step)
        return NULL;
    step->view = view;
    if (view->kind == IMPEL_VIEW_FIELD) {
        step->view = view->children[0];
        step->offset = step->view->type->fields[view->as.position].offset;
    }
    const impel_type *const whole = step->view->type;
    step->is_plain_array = whole->size == step->size && whole->alignment >= view->type->alignment;
    return step;
}

static cpu_step *take_field(const scope *in, cpu_step *whole, const impel_field *field)
{
    cpu_step *step = append_unary(in, STEP_FIELD, field->type->size, whole);
    if (step)
        step->offset = field->offset;
    return step;
}

// Fills one nested sequence of a step: reads `view`, or writes the outer argument 0 to it.
static void nest(scope inner, const impel_view *view, bool writes)
{
    if (!writes) {
        inner.steps->result = read_view(&inner, view);
        return;
    }
    write_view(&inner, view, pick(&inner, inner.outer->arguments[0]));
}

static scope inside(scope *in, cpu_sequence *steps)
{
    return (scope){.builder = in->builder, .outer = in, .steps = steps};
}

static cpu_step *nesting_step(const scope *in, cpu_step_kind kind, const impel_view *view,
                              bool writes, cpu_step *input, uint32_t lists)
{
    cpu_step *step = new_step(in->builder, kind, writes ? 0 : view->type->size, 1, lists);
    if (step) {
        step->view = view;
        step->inputs[0] = input;
    }
    return step;
}

// If `gather` is a GATHER of plain memory whose indices are widened from 32 bits, gives the narrow
// ones. Otherwise NULL. A negative index must still be out of bounds when read without its sign.
static const impel_view *narrow_indices(const impel_view *gather)
{
    if (gather->kind != IMPEL_VIEW_GATHER)
        return NULL;
    const impel_view *index = gather->children[1];
    if (gather->children[0]->kind != IMPEL_VIEW_MEMORY || index->kind != IMPEL_VIEW_CAST)
        return NULL;
    const impel_kind kind = index->children[0]->type->kind;
    const bool is_narrow =
        kind == IMPEL_KIND_U32 || (kind == IMPEL_KIND_I32 && gather->as.bound <= INT32_MAX);
    return is_narrow ? index->children[0] : NULL;
}

// `value` is NULL for a read.
static cpu_step *access_at(scope *in, const impel_view *gather, const impel_view *indices,
                           cpu_step *value)
{
    in->builder->compiler->plan->may_fault = true;
    cpu_step *index = read_view(in, indices);
    cpu_step *step = new_step(in->builder, value ? STEP_STORE_AT : STEP_LOAD_AT,
                              value ? 0 : gather->type->size, 2, 0);
    if (step) {
        step->view = gather;
        step->inputs[0] = index;
        step->inputs[1] = value;
    }
    return append(in, step);
}

static cpu_step *reindex(scope *in, const impel_view *view, bool writes)
{
    const impel_view *indices = narrow_indices(view);
    if (indices)
        return access_at(in, view, indices, writes ? in->arguments[0] : NULL);
    cpu_step *step;
    if (view->kind == IMPEL_VIEW_AFFINE) {
        step = nesting_step(in, STEP_AFFINE, view, writes, NULL, AFFINE_LISTS);
    } else {
        in->builder->compiler->plan->may_fault = true;
        step = nesting_step(in, STEP_GATHER, view, writes, read_view(in, view->children[1]),
                            GATHER_LISTS);
    }
    if (step)
        nest(inside(in, &step->nested[0]), view->children[0], writes);
    return append(in, step);
}

// Whether a condition sets the index against one number, and so is the same for most blocks.
static bool tests_index(const impel_view *condition)
{
    if (condition->kind != IMPEL_VIEW_BUILTIN || condition->children[0]->kind != IMPEL_VIEW_INDEX ||
        (condition->as.builtin != IMPEL_BUILTIN_EQUAL &&
         condition->as.builtin != IMPEL_BUILTIN_LESS))
        return false;
    const impel_view *number = condition->children[1];
    return number->kind == IMPEL_VIEW_CONSTANT ||
           (number->kind == IMPEL_VIEW_AFFINE && number->as.affine.stride == 0);
}

static cpu_step *branch(scope *in, const impel_view *view, bool writes)
{
    const impel_view *condition = view->children[0];
    cpu_step *step =
        tests_index(condition)
            ? nesting_step(in, STEP_CHOOSE_BY_INDEX, view, writes,
                           read_view(in, condition->children[1]), CHOOSE_LISTS)
            : nesting_step(in, STEP_CHOOSE, view, writes, read_view(in, condition), CHOOSE_LISTS);
    for (uint32_t side = 0; step && side < 2; side++) {
        scope inner = inside(in, &step->nested[side]);
        inner.same_as_outer = true;
        nest(inner, view->children[1 + side], writes);
    }
    return append(in, step);
}

static cpu_step *search(scope *in, const impel_view *view)
{
    cpu_step *sought = read_view(in, view->children[0]);
    cpu_step *step =
        nesting_step(in, STEP_SEARCH, view, false, read_view(in, view->children[1]), 0);
    if (step) {
        scope inner = inside(in, &step->nested[0]);
        inner.arguments[2] = pick(&inner, sought);
        nest(inner, view->children[2], false);
    }
    return append(in, step);
}

// A step whose inputs are the view's children, but for an operator's captures.
static cpu_step *combine_children(scope *in, cpu_step_kind kind, const impel_view *view)
{
    cpu_step *step = new_step(in->builder, kind, view->type->size, view->child_count, 0);
    if (!step)
        return NULL;
    step->view = view;
    step->input_count = 0;
    for (uint32_t i = 0; i < view->child_count; i++) {
        if (view->kind != IMPEL_VIEW_APPLY ||
            view->as.op->parameters[i].role == IMPEL_ROLE_ARGUMENT)
            step->inputs[step->input_count++] = read_view(in, view->children[i]);
    }
    return append(in, step);
}

static const impel_loops *find_loops(cpu_compiler *compiler, const impel_view *view)
{
    const impel_loops *levels = NULL;
    if (view->kind == IMPEL_VIEW_CAST) {
        levels = cpu_cast_loops(view->children[0]->type->kind, view->type->kind);
    } else if (view->kind == IMPEL_VIEW_BUILTIN) {
        levels = cpu_builtin_loops(view->as.builtin, view->children[0]->type->kind);
    } else if (view->as.op->loops) {
        return &view->as.op->loops[min_u64(compiler->level, view->as.op->level_count - 1)];
    } else {
        compiler->status = cpu_text_loops(view->as.op, compiler->level, &levels);
        return levels;
    }
    return levels ? &levels[compiler->level] : NULL;
}

static cpu_step *call(scope *in, const impel_view *view)
{
    cpu_step *step = combine_children(in, STEP_CALL, view);
    if (!step)
        return NULL;
    step->loops = find_loops(in->builder->compiler, view);
    const cpu_step *only = step->input_count == 1 ? step->inputs[0] : NULL;
    step->tests_wide_array = step->size == 1 && only && only->kind == STEP_LOAD &&
                             only->is_plain_array && only->size >= WIDE_BYTES;
    return step->loops ? step : refuse(in, view);
}

static cpu_step *choose(scope *in, const impel_view *view)
{
    if (tests_index(view->children[0]))
        return branch(in, view, false);
    // What the condition reads is then known to both sides.
    read_view(in, view->children[0]);
    uint32_t budget = MAX_SPECULATED;
    if (can_speculate(in, view->children[1], &budget) &&
        can_speculate(in, view->children[2], &budget))
        return combine_children(in, STEP_BLEND, view);
    return branch(in, view, false);
}

static cpu_step *constant(builder *b, const impel_view *view)
{
    cpu_step *step = new_step(b, STEP_CONSTANT, view->type->size, 0, 0);
    if (step) {
        step->view = view;
        step->constant_before = b->constants;
        b->constants = step;
    }
    return step;
}

static cpu_step *read_field(scope *in, const impel_view *view)
{
    const impel_view *whole = view->children[0];
    cpu_step *bytes =
        whole->kind == IMPEL_VIEW_MEMORY
            ? access_memory(in, view, NULL)
            : take_field(in, read_view(in, whole), &whole->type->fields[view->as.position]);
    if (view->type->kind != IMPEL_KIND_BOOL || whole->type->kind != IMPEL_KIND_STRUCT)
        return bytes;

    // A user's struct may hold any byte there, and the loops for bools take them to be 0 or 1.
    cpu_step *truth = append_unary(in, STEP_CALL, sizeof(bool), bytes);
    if (truth) {
        truth->view = view;
        truth->loops =
            &cpu_cast_loops(IMPEL_KIND_U8, IMPEL_KIND_BOOL)[in->builder->compiler->level];
    }
    return truth;
}

static cpu_step *read_unknown(scope *in, const impel_view *view)
{
    const impel_view *fused = cpu_fuse(in->builder->compiler, view);
    if (fused)
        return call(in, fused);
    switch (view->kind) {
    case IMPEL_VIEW_MEMORY:
        return access_memory(in, view, NULL);
    case IMPEL_VIEW_AFFINE:
    case IMPEL_VIEW_GATHER:
        return reindex(in, view, false);
    case IMPEL_VIEW_CHOOSE:
        return choose(in, view);
    case IMPEL_VIEW_ZIP:
        return combine_children(in, STEP_ZIP, view);
    case IMPEL_VIEW_FIELD:
        return read_field(in, view);
    case IMPEL_VIEW_CONSTANT:
        return append(in, constant(in->builder, view));
    case IMPEL_VIEW_INDEX:
        return append(in, new_step(in->builder, STEP_INDEX, sizeof(uint64_t), 0, 0));
    case IMPEL_VIEW_CAST:
    case IMPEL_VIEW_BUILTIN:
    case IMPEL_VIEW_APPLY:
        return call(in, view);
    case IMPEL_VIEW_SEARCH:
        return search(in, view);
    default:
        return refuse(in, view);
    }
}

// If `view` only gives another type to the same bytes, as when a zip is passed to an operator on
// structs, gives the view of those bytes. Otherwise NULL.
static const impel_view *same_bytes(const impel_view *view)
{
    if (view->kind != IMPEL_VIEW_ZIP || view->children[0]->kind != IMPEL_VIEW_FIELD)
        return NULL;
    const impel_view *const whole = view->children[0]->children[0];
    bool same = whole->type->size == view->type->size &&
                whole->type->alignment >= view->type->alignment &&
                whole->type->field_count == view->child_count;
    for (uint32_t i = 0; same && i < view->child_count; i++) {
        const impel_view *const field = view->children[i];
        same = field->kind == IMPEL_VIEW_FIELD && field->children[0] == whole &&
               field->as.position == i &&
               whole->type->fields[i].offset == view->type->fields[i].offset;
    }
    return same ? whole : NULL;
}

static cpu_step *read_view(scope *in, const impel_view *view)
{
    if (in->builder->compiler->status != IMPEL_OK)
        return NULL;
    if (view->kind == IMPEL_VIEW_ARGUMENT)
        return argument(in, view);
    if (view->kind == IMPEL_VIEW_FIELD && view->children[0]->kind == IMPEL_VIEW_ZIP)
        return read_view(in, view->children[0]->children[view->as.position]);
    if (same_bytes(view))
        return read_view(in, same_bytes(view));
    cpu_step *known = recall(in, view);
    return known ? known : remember(in, view, read_unknown(in, view));
}

static void write_fields(scope *in, const impel_view *view, cpu_step *value)
{
    // All are taken before any is stored, since the value may lie in the memory that is written.
    cpu_step **fields = cpu_allocate(in->builder->compiler, view->child_count * sizeof(cpu_step *));
    for (uint32_t i = 0; fields && i < view->child_count; i++)
        fields[i] = take_field(in, value, &view->type->fields[i]);
    for (uint32_t i = 0; fields && i < view->child_count; i++)
        write_view(in, view->children[i], fields[i]);
}

static void write_view(scope *in, const impel_view *view, cpu_step *value)
{
    if (!value)
        return;
    scope bound = *in;
    bound.same_as_outer = false;
    bound.known = NULL;
    bound.arguments[0] = value;
    switch (view->kind) {
    case IMPEL_VIEW_MEMORY:
    case IMPEL_VIEW_FIELD:
        access_memory(&bound, view, value);
        break;
    case IMPEL_VIEW_AFFINE:
    case IMPEL_VIEW_GATHER:
        reindex(&bound, view, true);
        break;
    case IMPEL_VIEW_CHOOSE:
        branch(&bound, view, true);
        break;
    case IMPEL_VIEW_ZIP:
        write_fields(&bound, view, value);
        break;
    case IMPEL_VIEW_CONVERT:
        write_view(&bound, view->children[0], read_view(&bound, view->children[1]));
        break;
    case IMPEL_VIEW_DISCARD:
        break;
    default:
        refuse(in, view);
    }
}

// Chooses the number of lanes, now that their size is known.
static void finish(builder *b, uint64_t most)
{
    uint64_t constant_bytes = 0;
    for (const cpu_step *step = b->constants; step; step = step->constant_before)
        constant_bytes += step->size;
    cpu_program *program = b->program;
    program->lanes =
        cpu_tile(BLOCK_BYTES, b->lane_bytes + constant_bytes, min_u64(most, MAX_LANES));
    b->compiler->block_bytes =
        max_u64(b->compiler->block_bytes, cpu_slot_bytes(program) + program->lanes * b->lane_bytes);

    for (cpu_step *step = b->constants; step; step = step->constant_before) {
        const uint64_t slack = step->size % 32 == 0 ? IMPEL_MAX_ALIGNMENT : 0;
        char *block = cpu_allocate(b->compiler, program->lanes * step->size + slack);
        if (!block)
            return;
        block += slack ? -(uintptr_t)block % slack : 0;
        cpu_copy_pitched(step->size, program->lanes, block, step->size, step->view->as.constant, 0);
        step->constants = block;
    }
}

static const cpu_program *compile(cpu_compiler *compiler, const impel_view *view, uint64_t most,
                                  bool writes)
{
    cpu_program *program = view ? cpu_allocate(compiler, sizeof *program) : NULL;
    if (!program)
        return NULL;
    program->size = view->type->size;
    if (view->kind == IMPEL_VIEW_MEMORY) {
        program->memory = view;
        return program;
    }
    builder b = {.compiler = compiler, .program = program};
    scope top = {.builder = &b, .steps = &program->steps};
    for (uint32_t i = 0; i < 2; i++)
        top.arguments[i] = program->arguments[i] = new_step(&b, STEP_ARGUMENT, 0, 0, 0);
    if (compiler->status != IMPEL_OK)
        return NULL;
    if (writes) {
        top.arguments[0]->size = program->size;
        write_view(&top, view, top.arguments[0]);
    } else {
        program->steps.result = read_view(&top, view);
    }
    finish(&b, most);
    return compiler->status == IMPEL_OK ? program : NULL;
}

const cpu_program *cpu_compile_read(cpu_compiler *compiler, const impel_view *view, uint64_t most)
{
    return compile(compiler, view, most, false);
}

const cpu_program *cpu_compile_write(cpu_compiler *compiler, const impel_view *view, uint64_t most)
{
    return compile(compiler, view, most, true);
}
