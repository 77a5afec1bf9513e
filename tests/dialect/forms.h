// What generate.py writes: the dialect's names, used in operators of each form.
#ifndef TESTS_DIALECT_FORMS_H
#define TESTS_DIALECT_FORMS_H

#include <impel/impel.h>

IMPEL_BEGIN_DECLARATIONS

// The arguments for one run of every case.
IMPEL_STRUCT(sample, (double, x), (double, y), (double, z), (float, a), (float, b), (float, c),
             (int32_t, i), (int32_t, j), (int64_t, l), (int64_t, m));

// Device memory for a case to point to.
IMPEL_STRUCT(cell, (int32_t, i32), (uint32_t, u32), (int64_t, i64), (uint64_t, u64), (float, f32),
             (double, f64));

// A case sets `real` or `integer`, and `size` if the type of its value matters.
IMPEL_STRUCT(outcome, (double, real), (int64_t, integer), (uint64_t, size));

typedef struct use {
    const char *text;
    bool is_exact; // or else it has the error that the manual states for math functions
} use;

// Many cases in one action of a sample and its index, so that they share a kernel. The action
// captures a cell for each sample, and `use_count` outcomes for each.
typedef struct batch {
    const use *uses;
    uint32_t use_count;
    void (*on_the_host)(sample s, uint32_t row, cell *cells, outcome *outcomes); // without Impel
    const impel_op_definition *definition;                                       // or NULL for text
    const char *body;
} batch;

// A map from a sample to an int64_t, which every backend must refuse with `name` in its message.
typedef struct refusal {
    const char *name;
    const impel_op_definition *definition; // or NULL for text
    const char *body;
} refusal;

typedef struct form {
    const char *name;
    const batch *batches;
    uint32_t batch_count;
    const refusal *refusals;
    uint32_t refusal_count;
} form;

extern const form form_c, form_text, form_tgmath, form_cpp, form_cpp_using;
#define EVERY_FORM                                                    \
    {                                                                 \
        &form_c, &form_text, &form_tgmath, &form_cpp, &form_cpp_using \
    }

IMPEL_END_DECLARATIONS

#ifndef __cplusplus
// Runs a batch on `count` samples.
static inline impel_status run_batch(const impel_policy *policy, const batch *run,
                                     const sample *samples, uint32_t count, cell *cells,
                                     outcome *outcomes)
{
    const impel_parameter parameters[] = {{"s", IMPEL_TYPE(sample), IMPEL_ROLE_ARGUMENT},
                                          {"row", IMPEL_TYPE(uint32_t), IMPEL_ROLE_ARGUMENT},
                                          {"cells", IMPEL_TYPE(cell), IMPEL_ROLE_WRITES},
                                          {"outcomes", IMPEL_TYPE(outcome), IMPEL_ROLE_WRITES}};
    const impel_op_text text = {"batch", NULL, parameters, 4, .body = run->body};
    const impel_op_definition *definition = run->definition;
    if (!definition)
        IMPEL_TRY(impel_op_define(&text, &definition));
    const impel_range cell_range = impel_host_of(cell, cells, count);
    const impel_range outcome_range =
        impel_host_of(outcome, outcomes, (uint64_t)count * run->use_count);
    return impel_for_each(
        policy,
        impel_zip(impel_host_of(sample, samples, count), impel_counting(uint32_t, 0, count)),
        impel_op_bind(definition, (const void *[]){&cell_range, &outcome_range}));
}
#endif

#endif
