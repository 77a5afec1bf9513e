// Crosses the algorithms with the elements, the variations and the policies.
#include "catalog.h"

#include "store.h"

#include <stdio.h>
#include <string.h>

#define LIST_FAMILY(name) &name##_family,
static const family *const families[] = {FAMILIES(LIST_FAMILY)};

static const variation variations[] = {
    {"plain", 0, SWEEP_EDGES, true},
    {"patterns", 0, SWEEP_PATTERNS, true},
    {"large", 0, SWEEP_LARGE, true},
    {"unaligned", TWIST_UNALIGNED, SWEEP_FEW, true},
    {"host", TWIST_HOST, SWEEP_FEW, true},
    {"in_place", TWIST_IN_PLACE, SWEEP_FEW, true},
    {"short_output", TWIST_SHORT_OUTPUT, SWEEP_FEW, true},
    {"bad_index", TWIST_BAD_INDEX, SWEEP_FEW, true},
    {"views", TWIST_VIEWS, SWEEP_FEW, false},
    {"zipped", TWIST_ZIPPED, SWEEP_FEW, false},
    {"stencil", TWIST_STENCIL, SWEEP_FEW, false},
    {"resident", TWIST_RESIDENT, SWEEP_FEW, false},
    {"overcount", TWIST_RESIDENT | TWIST_OVERCOUNT, SWEEP_FEW, false},
    {"reproducible", TWIST_REPRODUCIBLE, SWEEP_EDGES, false},
    {"reproducible_large", TWIST_REPRODUCIBLE | TWIST_UNALIGNED, SWEEP_LARGE, false},
    {"rows", TWIST_ROWS, SWEEP_ROWS, false},
    {"begins_ends", TWIST_BEGINS_ENDS, SWEEP_PATTERNS, false},
    {"bad_begins_ends", TWIST_BEGINS_ENDS | TWIST_BAD_INDEX, SWEEP_FEW, false},
};

// The cases past 2^32 take gigabytes each, so they run one after another.
enum {
    HUGE_GROUP
};

static const variation under_policy = {.sweep = SWEEP_POLICY};
static const variation at_random = {.sweep = SWEEP_RANDOM};
static const variation as_written = {.sweep = SWEEP_EXAMPLE};

bool variation_applies(const algorithm *subject, const element *kind, uint32_t twists)
{
    if (subject->domain == CAPTURES_ONLY &&
        (twists & ~(uint32_t)(TWIST_UNALIGNED | TWIST_HOST)) != 0)
        return false;
    if ((subject->domain >= BASE_ONLY && kind != element_at(0)) ||
        (subject->domain == NO_ARRAY_FIELDS && has_array_field(kind->type)) ||
        (subject->domain == NUMBERS_ONLY && !is_number(kind->type)))
        return false;
    if (((twists & TWIST_ZIPPED) != 0 && !can_zip(kind->type)) ||
        ((twists & TWIST_REPRODUCIBLE) != 0 && !element_rounds(kind)))
        return false;
    const uint32_t always_allowed = TWIST_IN_PLACE - 1;
    return (twists & ~(always_allowed | subject->allows)) == 0;
}

static uint32_t count_words(const char *list, const char *only)
{
    uint32_t count = 0;
    while (list != NULL && *list != '\0') {
        const size_t length = strcspn(list, " ");
        count += only == NULL || (strlen(only) == length && strncmp(list, only, length) == 0);
        list += length + strspn(list + length, " ");
    }
    return count;
}

// Only counts the case while there is nowhere to keep it.
static void add_one(catalog *all, const test_case *added)
{
    if (all->cases != NULL)
        all->cases[all->count] = *added;
    all->count++;
}

// Adds the case, and its twin if the algorithm has two forms.
static void add(catalog *all, const test_case *added)
{
    add_one(all, added);
    if (added->algorithm != NULL ? added->algorithm->high_level : added->example->high_level) {
        test_case twin = *added;
        twin.expanded = true;
        snprintf(twin.name, sizeof twin.name, "%.86s/expanded", added->name);
        add_one(all, &twin);
    }
}

static uint32_t element_count(void)
{
    uint32_t count = 0;
    while (element_at(count) != NULL)
        count++;
    return count;
}

// A family's algorithms lower to the same few primitives, so it has a group for each element. The
// longest go first: the base element, and then the list from its end, where the structs are.
static uint32_t group_of(size_t family_index, uint32_t element_index)
{
    const uint32_t place = element_index == 0 ? 0 : element_count() - element_index;
    return HUGE_GROUP + 1 + place * (uint32_t)COUNT_OF(families) + (uint32_t)family_index;
}

static bool add_algorithm(catalog *all, size_t family_index, const algorithm *subject)
{
    test_case next = {
        .describe = subject->describe, .algorithm = subject, .regime = &blocking_regime};
    uint32_t named = 0;
    for (uint32_t i = 0; (next.element = element_at(i)) != NULL; i++) {
        next.group = group_of(family_index, i);
        for (size_t j = 0; j < COUNT_OF(variations); j++) {
            next.variation = &variations[j];
            if (!variation_applies(subject, next.element, next.variation->twists))
                continue;
            snprintf(next.name, sizeof next.name, "%s/%s/%s", subject->name, next.element->name,
                     next.variation->name);
            const uint32_t mentions = count_words(subject->everyday, strchr(next.name, '/') + 1);
            named += mentions;
            next.everyday = mentions > 0 || (i == 0 && next.variation->routine);
            add(all, &next);
        }
    }

    next.element = element_at(0);
    next.everyday = true;
    next.variation = &at_random;
    next.group = all->group_count++; // it draws on every element's kernels, so it comes last
    snprintf(next.name, sizeof next.name, "%s/random", subject->name);
    add(all, &next);

    next.variation = &under_policy;
    next.group = group_of(family_index, 0);
    for (next.regime = policy_regimes; next.regime->name != NULL; next.regime++) {
        snprintf(next.name, sizeof next.name, "%s/policy/%s", subject->name, next.regime->name);
        add(all, &next);
    }

    if (named == count_words(subject->everyday, NULL))
        return true;
    fprintf(stderr, "impel: %s lacks one of the cases %s\n", subject->name, subject->everyday);
    return false;
}

static void add_example(catalog *all, size_t family_index, const example *known)
{
    test_case next = {
        .describe = known->describe,
        .example = known,
        .element = element_at(0),
        .variation = &as_written,
        .regime = &blocking_regime,
        .group = known->huge ? HUGE_GROUP : group_of(family_index, 0),
        .everyday = !known->huge,
    };
    snprintf(next.name, sizeof next.name, "%s", known->name);
    add(all, &next);
}

static bool add_families(catalog *all)
{
    all->count = 0;
    all->group_count = HUGE_GROUP + 1 + element_count() * (uint32_t)COUNT_OF(families);
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        for (const algorithm *each = families[i]->algorithms; each != NULL && each->name != NULL;
             each++) {
            if (!add_algorithm(all, i, each))
                return false;
        }
        for (const example *each = families[i]->examples; each != NULL && each->name != NULL;
             each++)
            add_example(all, i, each);
    }
    return true;
}

bool catalog_build(catalog *all)
{
    all->cases = NULL;
    if (!add_families(all))
        return false;
    all->cases = allocate(all->count, sizeof *all->cases);
    return add_families(all);
}
