// Rewrites the PTX instructions that ptxas gets wrong.
#include "ptx.h"

#include <stdio.h>
#include <string.h>

#define WIDENED \
    "{ .reg .b32 wide; cvt.s32.s16 wide,%.*s; %.3s.s32 wide, wide; cvt.u16.u32%.*s, wide; }"

// As in `neg.s16 %rs2, %rs1;`.
typedef struct instruction {
    const char *name;
    const char *type_end;
    const char *comma;
    const char *semicolon;
} instruction;

static bool find_faulty(const char *text, const char *end, instruction *found)
{
    static const char type[] = ".s16";
    const size_t name_length = strlen("neg");
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), type, strlen(type))); at++) {
        if ((size_t)(at - text) < name_length)
            continue;
        found->name = at - name_length;
        if (memcmp(found->name, "neg", name_length) != 0 &&
            memcmp(found->name, "abs", name_length) != 0)
            continue;
        found->type_end = at + strlen(type);
        found->semicolon = memchr(at, ';', (size_t)(end - at));
        found->comma = found->semicolon ? memchr(at, ',', (size_t)(found->semicolon - at)) : NULL;
        if (found->comma && (*found->type_end == ' ' || *found->type_end == '\t'))
            return true;
    }
    return false;
}

bool ptx_needs_mending(const char *text, size_t bytes)
{
    instruction found;
    return find_faulty(text, text + bytes, &found);
}

impel_status ptx_mend(void **text, size_t *bytes)
{
    const char *const end = (const char *)*text + *bytes;
    size_t room = *bytes + 1;
    instruction found;
    for (const char *at = *text; find_faulty(at, end, &found); at = found.semicolon)
        room += sizeof WIDENED;
    char *const mended = core->allocate(room);
    if (!mended)
        return IMPEL_ERROR_OUT_OF_MEMORY;

    size_t length = 0;
    const char *at = *text;
    for (; find_faulty(at, end, &found); at = found.semicolon + 1)
        length +=
            (size_t)snprintf(mended + length, room - length, "%.*s" WIDENED, (int)(found.name - at),
                             at, (int)(found.semicolon - found.comma - 1), found.comma + 1,
                             found.name, (int)(found.comma - found.type_end), found.type_end);
    memcpy(mended + length, at, (size_t)(end - at));
    *bytes = length + (size_t)(end - at);
    core->release(*text);
    *text = mended;
    return IMPEL_OK;
}
