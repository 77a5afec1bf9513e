// A trial's life: its arrays are declared, placed, passed to the call and checked.
#include "trial.h"

#include "store.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SLACK = 37
}; // elements between a length on the device and its capacity

bool trial_ok(const trial *t)
{
    return t->verdict->outcome == OUTCOME_PASSED;
}

__attribute__((format(printf, 3, 0))) static void conclude(trial *t, outcome result,
                                                           const char *format, va_list arguments)
{
    if (!trial_ok(t))
        return;
    t->verdict->outcome = result;
    vsnprintf(t->verdict->reason, sizeof t->verdict->reason, format, arguments);
}

void trial_fail(trial *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    conclude(t, OUTCOME_FAILED, format, arguments);
    va_end(arguments);
}

void trial_skip(trial *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    conclude(t, OUTCOME_SKIPPED, format, arguments);
    va_end(arguments);
}

bool trial_check(trial *t, impel_status status)
{
    if (status != IMPEL_OK)
        trial_fail(t, "%s: %s", impel_status_name(status), impel_error());
    return trial_ok(t);
}

static void require(trial *t, impel_feature feature)
{
    if ((impel_device_describe(NULL)->features & feature) == 0)
        trial_skip(t, "the device lacks the feature %s", impel_feature_name(feature));
}

// A plugin of 1.0 that has no kernels cannot be told of every adopted layout.
static void require_layout(trial *t, const impel_type *type)
{
    any_value one = {{0}};
    uint64_t bytes = 0;
    const impel_status status =
        impel_fill(&(impel_policy){.scratch_bytes = &bytes}, impel_range_host(type, &one, 1, true),
                   impel_range_constant(type, &one, 1));
    if (status == IMPEL_ERROR_UNSUPPORTED && strstr(impel_error(), "plugin ABI") != NULL)
        trial_skip(t, "%s", impel_error());
}

bool trial_use(trial *t, const char *element_name)
{
    uint32_t i = 0;
    while (strcmp(element_at(i)->name, element_name) != 0)
        i++;
    t->element = element_at(i);
    t->policy.reproducible = twisted(t, TWIST_REPRODUCIBLE);
    if (t->element->type->kind == IMPEL_KIND_F64)
        require(t, IMPEL_FEATURE_F64);
    if (t->policy.reproducible)
        require(t, IMPEL_FEATURE_IEEE);
    if (t->element->type->layouts != NULL)
        require_layout(t, t->element->type);
    return trial_check(t, element_operators(t->element, &t->ops));
}

static uint64_t capacity_for(const trial *t, uint64_t count, uint32_t uses)
{
    if ((uses & USAGE_ROOMY) != 0)
        return count + (t->size % 2 == 1 || twisted(t, TWIST_RESIDENT) ? 2 * SLACK : 0);
    const bool counted = (uses & USAGE_COUNTED) != 0 && twisted(t, TWIST_RESIDENT);
    return counted && !twisted(t, TWIST_OVERCOUNT) ? count + SLACK : count;
}

array *declare(trial *t, const impel_type *type, uint64_t count, uint32_t uses)
{
    if (t->array_count == MAX_ARRAYS) {
        fputs("impel: a conformance case declares too many arrays\n", stderr);
        exit(EXIT_FAILURE);
    }
    array *made = &t->arrays[t->array_count++];
    made->type = type;
    made->count = count;
    made->usage = uses;
    made->capacity = capacity_for(t, count, uses);
    made->before = allocate(made->capacity, type->size);
    memset(made->before, POISON, made->capacity * type->size);
    return made;
}

array *input(trial *t, const impel_type *type, uint64_t count)
{
    return declare(t, type, count, USAGE_READ | USAGE_COUNTED);
}

array *output(trial *t, const impel_type *type, uint64_t count)
{
    return declare(t, type, count, USAGE_WRITTEN | USAGE_ROOMY);
}

array *packed_output(trial *t, const impel_type *type, uint64_t most)
{
    return declare(t, type, most, USAGE_WRITTEN | USAGE_ROOMY | USAGE_PACKED);
}

array *result(trial *t, const impel_type *type)
{
    return declare(t, type, 1, USAGE_WRITTEN | USAGE_PLAIN);
}

array *updated(array *in)
{
    in->usage |= USAGE_WRITTEN;
    return in;
}

array *uncounted(array *in)
{
    in->usage &= ~(uint32_t)USAGE_COUNTED;
    in->capacity = in->count;
    return in;
}

array *output_for(trial *t, array *in)
{
    return twisted(t, TWIST_IN_PLACE) ? updated(in) : output(t, in->type, in->count);
}

array *index_result(trial *t, uint64_t number)
{
    array *made = result(t, t->element->index);
    append_integer(made, number);
    return made;
}

array *bool_result(trial *t, bool truth)
{
    array *made = result(t, IMPEL_TYPE(bool));
    append(made, &truth);
    return made;
}

void *expected_at(array *of, uint64_t i)
{
    if (of->after == NULL) {
        of->after = allocate(of->capacity, of->type->size);
        memcpy(of->after, of->before, of->capacity * of->type->size);
    }
    return of->after + i * of->type->size;
}

void expect(array *of, uint64_t i, const void *value)
{
    memcpy(expected_at(of, i), value, of->type->size);
}

void append(array *to, const void *value)
{
    expect(to, to->appended++, value);
}

void append_integer(array *to, uint64_t number)
{
    store_integer(to->type, number, expected_at(to, to->appended++));
}

// Cuts packed outputs short by one element, or by many.
static void shorten_outputs(trial *t)
{
    for (uint32_t i = 0; i < t->array_count; i++) {
        array *each = &t->arrays[i];
        if ((each->usage & USAGE_PACKED) != 0 && each->appended > 0) {
            each->capacity = t->size % 2 == 0 ? each->appended - 1 : each->appended / 3;
            each->count = each->capacity;
            t->expected = IMPEL_ERROR_FAULT;
        }
    }
}

// After a bad count or index, the only promise is that nothing out of bounds is written.
static void expect_garbage(trial *t)
{
    t->expected = IMPEL_ERROR_FAULT;
    for (uint32_t i = 0; i < t->array_count; i++) {
        array *each = &t->arrays[i];
        if ((each->usage & USAGE_WRITTEN) != 0) {
            each->unspecified = true;
            each->count = each->capacity;
        }
    }
}

static void place_arrays(trial *t)
{
    if (twisted(t, TWIST_SHORT_OUTPUT))
        shorten_outputs(t);
    const uint32_t declared = t->array_count;
    for (uint32_t i = 0; i < declared && trial_ok(t); i++)
        array_place(t, &t->arrays[i]);
    if (twisted(t, TWIST_OVERCOUNT) || (twisted(t, TWIST_BAD_INDEX) && t->size > 0))
        expect_garbage(t);
}

static void check_status(trial *t)
{
    if (t->status != t->expected) {
        trial_fail(t, "the call gave %s, not %s%s%s", impel_status_name(t->status),
                   impel_status_name(t->expected), t->status != IMPEL_OK ? ": " : "",
                   t->status != IMPEL_OK ? impel_error() : "");
    }
}

bool trial_next(trial *t)
{
    if (t->steps_taken == 0)
        place_arrays(t);
    else
        check_status(t);
    if (t->steps_taken > 0 && t->repeats > 1) {
        t->repeats--;
        trial_check_results(t);
        return trial_ok(t);
    }
    if (trial_ok(t))
        t->steps[t->steps_taken++](t);
    return trial_ok(t) && t->steps[t->steps_taken] != NULL;
}

static void compare(trial *t, const array *of, const uint8_t *wanted, uint64_t begin)
{
    const uint64_t end = of->capacity;
    const uint64_t size = of->type->size;
    if (memcmp(of->seen + begin * size, wanted + begin * size, (end - begin) * size) == 0)
        return;
    for (uint64_t i = begin; i < end; i++) {
        if (value_identical(of->type, of->seen + i * size, wanted + i * size))
            continue;
        const value_text seen = value_format(of->type, of->seen + i * size);
        const value_text right = value_format(of->type, wanted + i * size);
        const array_label label = array_describe(t, of);
        trial_fail(t, "%s: element %" PRIu64 " is %s, and should %s %s", label.text, i, seen.text,
                   value_identical(of->type, at(of, i), wanted + i * size) ? "still be" : "be",
                   right.text);
        return;
    }
}

void trial_check_untouched(trial *t)
{
    for (uint32_t i = 0; i < t->array_count; i++) {
        array *each = &t->arrays[i];
        if (array_fetch(t, each))
            compare(t, each, each->before, 0);
    }
}

void trial_check_results(trial *t)
{
    for (uint32_t i = 0; i < t->array_count; i++) {
        array *each = &t->arrays[i];
        if (!array_fetch(t, each))
            continue;
        const uint8_t *wanted = each->after != NULL ? each->after : each->before;
        compare(t, each, wanted, each->unspecified ? each->count : 0);
    }
}

void trial_rewind(trial *t)
{
    for (uint32_t i = 0; i < t->array_count; i++) {
        array *each = &t->arrays[i];
        free(each->before);
        free(each->after);
        free(each->seen);
        each->before = each->after = each->seen = NULL;
        each->appended = 0;
        each->unspecified = false;
        each->length = NULL;
    }
    t->array_count = 0;
    t->steps_taken = 0;
}

void trial_release(trial *t)
{
    for (uint32_t i = 0; i < t->array_count; i++)
        array_release(t, &t->arrays[i]);
    trial_rewind(t);
}
