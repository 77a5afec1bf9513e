// Parses the #line marks of a generated source: those before operators, which dialect/translate.h
// describes, and the one before a kernel's first file, which has the kernel's name.
#include "kernels/generator/places.h"

#include "dialect/translate.h"
#include <stdlib.h>
#include <string.h>

#define MARK_START "\n#line "

typedef struct mark {
    const char *start; // the newline before it
    uint64_t line;
    const char *label; // "operator NAME, "
    const char *file;
    const char *end; // its closing quote
} mark;

// Finds the first mark of an operator from `from` on.
static bool find_mark(const char *from, mark *found)
{
    for (; (found->start = strstr(from, MARK_START)); from = found->start + 1) {
        char *after = NULL;
        found->line = strtoul(found->start + strlen(MARK_START), &after, 10);
        if (strncmp(after, " \"" PLACE_LABEL, strlen(" \"" PLACE_LABEL)) != 0)
            continue;
        found->label = after + 2;
        found->end = found->label + strcspn(found->label, "\"\n");
        const char *const comma = memchr(found->label, ',', (size_t)(found->end - found->label));
        if (comma && comma + 2 <= found->end) {
            found->file = comma + 2;
            return true;
        }
    }
    return false;
}

static short_text label_of(const mark *found)
{
    return make_name("%.*s", (int)(found->file - found->label), found->label);
}

static short_text operator_of(const mark *found)
{
    const char *const name = found->label + strlen(PLACE_LABEL);
    return make_name("%.*s", (int)(found->file - 2 - name), name);
}

// Finds the mark of the next operator itself. If several marks in a row have the operator's name,
// that is the last of them.
static bool find_operator(const char *from, mark *found)
{
    if (!find_mark(from, found))
        return false;
    for (mark next;
         find_mark(found->end, &next) && strcmp(label_of(&next).text, label_of(found).text) == 0;)
        *found = next;
    return true;
}

void add_without_places(text_buffer *to, const char *source)
{
    for (mark found; find_mark(source, &found); source = found.end) {
        text_append(to, source, (size_t)(found.start - source));
        text_print(to, MARK_START "1 \"%s", label_of(&found).text);
    }
    text_add(to, source);
}

static short_text kernel_name(const char *source)
{
    const char *const end = strstr(source, ", file 0\"\n");
    const char *const quote = end ? memrchr(source, '"', (size_t)(end - source)) : NULL;
    return quote ? make_name("%.*s", (int)(end - quote - 1), quote + 1) : make_name("unknown");
}

short_text source_title(const char *source)
{
    short_text title = kernel_name(source);
    const char *joint = " with ";
    for (mark found; find_operator(source, &found); source = found.end, joint = ", ")
        title = make_name("%s%s%s", title.text, joint, operator_of(&found).text);
    return title;
}

// Appends the mark's file name. Unusual bytes are escaped there as three octal digits.
static void add_file(text_buffer *to, const mark *found)
{
    for (const char *at = found->file; at < found->end; at++) {
        char byte = *at;
        if (byte == '\\' && found->end - at > 3) {
            byte = (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
            at += 3;
        }
        text_append(to, &byte, 1);
    }
}

impel_status explain_compile_error(const char *source, const char *compiled_for)
{
    // Blame the operator that the log mentions first. If it mentions none, name the source's first.
    const char *const log = impel_error();
    const char *earliest = NULL;
    mark blamed = {0};
    const char *from = source;
    for (mark found; find_operator(from, &found); from = found.end) {
        const char *const mention = strstr(log, label_of(&found).text);
        if (!blamed.start || (mention && (!earliest || mention < earliest))) {
            blamed = found;
            earliest = mention;
        }
    }
    text_buffer message = {0};
    if (blamed.start) {
        text_print(&message, "%soperator %s, defined at ", earliest ? "" : "the kernel with ",
                   operator_of(&blamed).text);
        add_file(&message, &blamed);
        text_print(&message, ":%lu,", blamed.line);
    } else {
        text_print(&message, "the %s kernel", kernel_name(source).text);
    }
    text_print(&message, " does not compile for %s: ", compiled_for);
    add_without_prefixes(&message, log);
    fail(IMPEL_ERROR_COMPILE, "%s", message.failed ? log : message.bytes);
    text_release(&message);
    return IMPEL_ERROR_COMPILE;
}
