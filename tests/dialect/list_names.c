// Prints the dialect's list for generate.py: a line for each name that an operator can spell, with
// its kind and its text.
#include "dialect/names.h"

#include <stdio.h>

int main(void)
{
    static const char *const kinds[] = {
        [NAME_KEYWORD] = "word",      [NAME_QUALIFIER] = "word",    [NAME_TYPE_WORD] = "word",
        [NAME_TYPE] = "type",         [NAME_CONSTANT] = "constant", [NAME_ALIAS] = "alias",
        [NAME_FUNCTION] = "function", [NAME_MACRO] = "macro",       [NAME_SOURCE] = "source",
        [NAME_REFUSED] = "refused",
    };
    for (uint32_t i = 0; i < dialect_name_count; i++) {
        const dialect_name *const row = &dialect_names[i];
        const bool shows_text = row->kind == NAME_FUNCTION || row->kind == NAME_ALIAS;
        if (!row->is_internal)
            printf("%s\t%s\t%s\n", row->name, kinds[row->kind], shows_text ? row->text : "");
    }
    return 0;
}
