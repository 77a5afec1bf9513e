// Rewrites PTX: the instructions that ptxas gets wrong, and the limits of kernels.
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

char *ptx_with_resident_groups(const char *text, size_t *bytes, uint32_t groups)
{
    static const char required[] = "\n.reqntid";
    char added[32];
    const size_t added_bytes = (size_t)snprintf(added, sizeof added, "\n.minnctapersm %u", groups);
    const char *const end = text + *bytes;
    size_t room = *bytes + 1;
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), required, strlen(required)));
         at++)
        room += added_bytes;
    char *const copy = core->allocate(room);
    if (!copy)
        return NULL;

    char *to = copy;
    const char *copied = text;
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), required, strlen(required)));
         at++) {
        to = mempcpy(mempcpy(to, copied, (size_t)(at - copied)), added, added_bytes);
        copied = at;
    }
    memcpy(to, copied, (size_t)(end - copied));
    *bytes = room - 1;
    return copy;
}
