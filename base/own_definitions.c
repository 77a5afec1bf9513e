// Turns the lists of structs and helpers in <impel/detail/functions.h> into a table of definitions.
#include "base/own_definitions.h"

#include "base/arithmetic.h"
#include "base/token.h"

// Impel's helpers are C, whatever the language of the operator that uses them.
static uint64_t language = IMPEL__LANGUAGE_C;

#define OWN_FILE "(Impel)"

#define STRUCT(T) {.name = #T, .type = IMPEL_TYPE(T), .file = OWN_FILE},
#define HELPER(R, helper, parameters, ...)                 \
    {.name = #helper,                                      \
     .text = IMPEL__TEXT(R helper parameters __VA_ARGS__), \
     .file = OWN_FILE,                                     \
     .reserved = {&language}},

static const impel_definition definitions[] = {IMPEL__OWN_STRUCTS(STRUCT)
                                                   IMPEL__OWN_HELPERS(HELPER)};

const impel_definition *own_definition(const char *name, size_t length)
{
    static const char prefix[] = "impel_";
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(definitions); i++) {
        if (token_is(name, length, definitions[i].name))
            return &definitions[i];
    }
    return NULL;
}

bool is_own_definition(const impel_definition *definition)
{
    return definition->file && strcmp(definition->file, OWN_FILE) == 0;
}
