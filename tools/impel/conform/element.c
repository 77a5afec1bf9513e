// The list of elements, and the operators that each starts with.
#include "element.h"

const element *element_at(uint32_t index)
{
    static const element *const lists[] = {number_elements, struct_elements, text_elements};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const element *each = lists[i]; each->name != NULL; each++) {
            if (index-- == 0)
                return each;
        }
    }
    return NULL;
}

bool element_rounds(const element *kind)
{
    return kind->combine == 0 &&
           is_float(is_number(kind->type) ? kind->type : kind->type->fields[0].type);
}

static operation builtin_operation(const element *kind, impel_builtin chosen, impel_builtin usual)
{
    const impel_builtin builtin = chosen != 0 ? chosen : usual;
    return (operation){impel_op_builtin(builtin), kind->type, builtin, NULL};
}

static relation builtin_relation(const element *kind, impel_builtin builtin)
{
    return (relation){impel_op_builtin(builtin), kind->type, builtin, NULL};
}

impel_status element_operators(const element *kind, operators *ops)
{
    ops->map = builtin_operation(kind, kind->map, IMPEL_BUILTIN_NEGATE);
    ops->binary = builtin_operation(kind, kind->binary, IMPEL_BUILTIN_MINUS);
    ops->combine = builtin_operation(kind, kind->combine, IMPEL_BUILTIN_PLUS);
    ops->less = builtin_relation(kind, kind->less != 0 ? kind->less : IMPEL_BUILTIN_LESS);
    ops->equal = builtin_relation(kind, IMPEL_BUILTIN_EQUAL);
    for (uint32_t i = 0; i < COUNT_OF(ops->predicates); i++) {
        ops->predicates[i] = (condition){.variant = i, .serial = kind->holds};
        if (kind->predicate != NULL)
            ops->predicates[i].op = kind->predicate(i);
    }
    return kind->customize != NULL ? kind->customize(ops) : IMPEL_OK;
}
