// Turns a kernel's bindings into a whole program, so that one device source serves all types, views
// and operators. The parts are, in order: the prelude, defines, types, operators, parameters, a
// function for each binding, and the primitive's own files.
#include "kernels/generator/generator.h"

#include "access.cl.h"
#include "atomics.cl.h"
#include "builtins.cl.h"
#include "common.cl.h"
#include "kernels/generator/emit.h"
#include "kernels/generator/raw.h"
#include "phases.cl.h"
#include "raw.cl.h"
#include "reader.cl.h"
#include "tester.cl.h"
#include "tile.cl.h"
#include "writer.cl.h"

static impel_status check_features(const kernel *built, uint32_t needed)
{
    const impel_device_info *const device = kernel_device(built);
    const uint32_t lacking = needed & ~device->features;
    if (lacking == 0)
        return IMPEL_OK;
    return fail(IMPEL_ERROR_UNSUPPORTED, "%s lacks the feature %s", device->name,
                lacking & IMPEL_FEATURE_F64 ? "f64, which `double` and its math functions need"
                                            : "atomics_64, which 64-bit atomics need");
}

static void add_defines(const kernel *built, text_buffer *to)
{
    static const struct {
        const char *name;
        impel_feature feature;
    } features[] = {
        {"HAS_F64", IMPEL_FEATURE_F64},
        {"HAS_ATOMICS_64", IMPEL_FEATURE_ATOMICS_64},
        {"HAS_LOOK_BACK", IMPEL_FEATURE_LOOK_BACK},
        {"HAS_ORDERED_GROUPS", IMPEL_FEATURE_ORDERED_GROUPS},
    };
    text_add(to, "\n#line 1 \"generated\"\n");
    for (size_t i = 0; i < COUNT_OF(features); i++)
        text_print(to, "#define %s %d\n", features[i].name, kernel_has(built, features[i].feature));
    const binding *const bindings = built->bindings.items;
    for (uint32_t i = 0; i < built->bindings.count; i++) {
        const binding *const each = &bindings[i];
        if (each->kind == BINDING_DEFINE)
            text_print(to, "#define %s %lu\n", each->name, each->value);
        else if (each->kind == BINDING_READER || each->kind == BINDING_WRITER)
            text_print(to, "#define has_%s %d\n", each->name, each->view != NULL);
    }
}

// Returns the name of launch parameter `index` in the device source. If the parameter is a pointer,
// `*element` gets the type that it points to.
static short_text word_name(const kernel *built, uint32_t index, const char **element)
{
    static const char *const fixed[FIXED_WORDS] = {"launch_value", "aligned", "fault"};
    *element = index == WORD_FAULT ? "u32" : "char";
    if (index < FIXED_WORDS)
        return make_name("%s", fixed[index]);
    const binding *const bindings = built->bindings.items;
    for (uint32_t i = 0; i < built->bindings.count; i++) {
        if (bindings[i].word == index && bindings[i].kind != BINDING_LENGTH) {
            *element = bindings[i].element;
            return make_name("%s", bindings[i].name);
        }
    }
    return make_name("w%u", index);
}

// Writes the `params` struct. If the device's memory handles are addresses, memory parameters are
// passed as pointers, which tells the compiler that they lead to device memory. Otherwise each
// handle is a separate kernel argument, and the parameter is an offset to add to it.
static void add_parameters(const kernel *built, text_buffer *to)
{
    const launch_word *const words = built->words.items;
    text_buffer handles = {0};
    text_buffer values = {0};
    text_add(to, "typedef struct {\n");
    for (uint32_t i = 0; i < built->words.count; i++) {
        const char *element = NULL;
        const short_text member = word_name(built, i, &element);
        if (words[i].memory) {
            text_print(to, "    IMPEL_GLOBAL %s *%s;\n", element, member.text);
            text_print(&handles, "IMPEL_GLOBAL char *h%u, ", i);
            text_print(&values, "(IMPEL_GLOBAL %s *)(h%u + words.w[%u]), ", element, i, i);
        } else {
            text_print(to, "    u64 %s;\n", member.text);
            text_print(&values, "words.w[%u], ", i);
        }
    }
    text_add(to, "} params;\n");
    if (kernel_has(built, IMPEL_FEATURE_ADDRESSES)) {
        text_add(to, "typedef params impel_words;\n#define HANDLES\n#define BOUND words\n");
    } else {
        text_print(to, "typedef struct { u64 w[%u]; } impel_words;\n#define HANDLES ",
                   built->words.count);
        text_take(to, &handles);
        text_add(to, "\n#define BOUND {");
        text_take(to, &values);
        text_add(to, "}\n");
    }
    text_release(&handles);
    text_release(&values);
}

// Writes the body of a function whose signature is already written: the view's code, and then the
// statement `last`. With `in_pack`, both run for each element of a pack.
static void add_body(text_buffer *to, view_code *code, bool in_pack, short_text last)
{
    text_add(to, "\n{\n");
    text_take(to, &code->before);
    if (in_pack)
        text_add(to, "UNROLLED (k, PACK) {\nconst u64 i = first + k;\n");
    text_take(to, &code->body);
    text_print(to, "%s\n%s", last.text, in_pack ? "}\n" : "");
    text_take(to, &code->after);
    text_add(to, "}\n");
    to->failed = to->failed || code->loaded.failed;
    text_release(&code->loaded);
}

// `argument` is the type of the function's arguments, if it has any.
static void add_reading(generator *out, text_buffer *to, const impel_view *view,
                        const impel_type *argument, position at)
{
    view_code code = {.out = out, .is_for_pack = at.in_pack};
    for (size_t i = 0; i < COUNT_OF(at.arguments) && at.arguments[i].text[0]; i++)
        at.arguments[i] = from_raw(&code, argument, at.arguments[i]);
    const short_text value = to_raw(&code, view->type, emit_read(&code, view, &at));
    add_body(to, &code, at.in_pack,
             make_name(at.in_pack ? "values[k] = %s;" : "return %s;", value.text));
}

static void add_writing(generator *out, text_buffer *to, const impel_view *view, bool in_pack)
{
    view_code code = {.out = out};
    const short_text value =
        from_raw(&code, view->type, make_name(in_pack ? "values[k]" : "value"));
    emit_write(&code, view, &(position){{"i"}, .in_pack = in_pack}, value.text);
    add_body(to, &code, in_pack, (short_text){""});
}

static void add_template(text_buffer *to, const char *own, const char *source)
{
    text_print(to, "#define OWN(suffix) %s_##suffix\n%s#undef OWN\n", own, source);
}

static void add_length(generator *out, text_buffer *to, const binding *length)
{
    if (length->view) {
        text_print(to, "IMPEL_FN u64 %s_given(const params *p)", length->name);
        add_reading(out, to, length->view, NULL, (position){.index = {"0UL"}});
    }
    text_print(to, "IMPEL_FN u64 %s(const params *p)\n{\n", length->name);
    if (length->view)
        text_print(to, "return checked_count(p, %s_given(p), p->w%u);\n}\n", length->name,
                   length->word);
    else
        text_print(to, "return p->w%u;\n}\n", length->word);
}

// Writes a prefetch of element i for each array that the view reads at its own index.
static void add_element_prefetch(const kernel *built, text_buffer *to, const impel_view *view)
{
    if (view->kind == IMPEL_VIEW_MEMORY)
        text_print(to, "impel_prefetch(p->w%u + (i) * %u); ", kernel_node(built, view)->word,
                   view->type->size);
    for (uint32_t i = 0; i < view->child_count; i++) {
        if (child_is_direct(view, i, false))
            add_element_prefetch(built, to, view->children[i]);
    }
}

static void add_reader(generator *out, text_buffer *to, const binding *reader)
{
    const char *const own = reader->name;
    text_print(to, "IMPEL_FN %s_t %s_at(const params *p, u64 i)", own, own);
    add_reading(out, to, reader->view, NULL, (position){.index = {"i"}});
    text_print(to, "#define %s_prefetch(p, i) ", own);
    text_add(to, "do { ");
    add_element_prefetch(out->built, to, reader->view);
    text_add(to, "} while (0)\n");
    if (!reader->tiled)
        return;
    text_print(to, "IMPEL_FN void %s_pack(const params *p, u64 first, %s_t *values)", own, own);
    add_reading(out, to, reader->view, NULL, (position){{"i"}, .in_pack = true});
    add_template(to, own, reader_cl);
}

static void add_tester(generator *out, text_buffer *to, const binding *tester)
{
    const char *const own = tester->name;
    text_print(to, "typedef %s %s_argument;\n", raw_type_name(out, tester->type).text, own);
    text_print(to, "IMPEL_FN bool %s_at(const params *p, u64 i, %s_argument a)", own, own);
    add_reading(out, to, tester->view, tester->type, (position){{"i"}, .arguments = {{"a"}}});
    text_print(to,
               "IMPEL_FN void %s_pack(const params *p, u64 first, const %s_argument *a, "
               "bool *values)",
               own, own);
    add_reading(out, to, tester->view, tester->type,
                (position){{"i"}, {{"a[k]"}}, .in_pack = true});
    add_template(to, own, tester_cl);
}

static void add_writer(generator *out, text_buffer *to, const binding *writer)
{
    const char *const own = writer->name;
    text_print(to, "IMPEL_FN void %s_put(const params *p, u64 i, %s_t value)", own, own);
    add_writing(out, to, writer->view, false);
    if (!writer->tiled)
        return;
    text_print(to, "IMPEL_FN void %s_put_pack(const params *p, u64 first, const %s_t *values)", own,
               own);
    add_writing(out, to, writer->view, true);
    add_template(to, own, writer_cl);
}

static void add_operator(generator *out, text_buffer *to, const binding *op)
{
    const short_text argument = raw_type_name(out, op->type);
    text_print(to, "IMPEL_FN %s %s(const params *p, %s a, %s b)",
               raw_type_name(out, op->view->type).text, op->name, argument.text, argument.text);
    add_reading(out, to, op->view, op->type, (position){{"0UL"}, .arguments = {{"a"}, {"b"}}});
}

static void add_group_action(generator *out, text_buffer *to, const binding *action)
{
    view_code code = {.out = out};
    out->declared.has_work_items = true;
    text_print(to, "IMPEL_FN void %s(const params *p, IMPEL_LOCAL u8 *arrays, u64 i)",
               action->name);
    emit_read(&code, action->view, &(position){.index = {"i"}});
    add_body(to, &code, false, (short_text){""});
}

static void add_binding(generator *out, text_buffer *aliases, text_buffer *functions,
                        const binding *added)
{
    const bool is_stream = added->kind == BINDING_READER || added->kind == BINDING_WRITER;
    if (is_stream && !added->view)
        return;
    if (is_stream)
        text_print(aliases, "typedef %s %s_t;\n", raw_type_name(out, added->view->type).text,
                   added->name);
    switch (added->kind) {
    case BINDING_TYPE:
        text_print(aliases, "typedef %s %s;\n", raw_type_name(out, added->type).text, added->name);
        break;
    case BINDING_LENGTH:
        add_length(out, functions, added);
        break;
    case BINDING_READER:
        add_reader(out, functions, added);
        break;
    case BINDING_TESTER:
        add_tester(out, functions, added);
        break;
    case BINDING_WRITER:
        add_writer(out, functions, added);
        break;
    case BINDING_OPERATOR:
        add_operator(out, functions, added);
        break;
    case BINDING_GROUP_ACTION:
        add_group_action(out, functions, added);
        break;
    default:
        break;
    }
}

// Writes prefetch_memory(p, tile, ahead_bytes, length). In each array that tiles read at their own
// index, it prefetches the tile that lies `ahead_bytes` after `tile`.
static void add_prefetch(const kernel *built, text_buffer *to)
{
    text_add(
        to, "IMPEL_FN void prefetch_memory(const params *p, u64 tile, u32 ahead, u64 length)\n{\n");
    const node *const nodes = built->nodes.items;
    for (uint32_t i = 0; i < built->nodes.count; i++)
        if (nodes[i].tiled & TILE_READS && nodes[i].view->kind == IMPEL_VIEW_MEMORY)
            text_print(to, "prefetch_tile(p->w%u, %u, tile + ahead / (TILE * %u), length);\n",
                       nodes[i].word, nodes[i].view->type->size, nodes[i].view->type->size);
    text_add(to, "}\n");
}

impel_status generate_source(const kernel *built, const char *prelude, text_buffer *source)
{
    generator out = {.built = built};
    text_buffer aliases = {0};
    text_buffer functions = {0};
    for (uint32_t i = 0; i < built->bindings.count; i++)
        add_binding(&out, &aliases, &functions, (const binding *)built->bindings.items + i);

    text_add(source, prelude);
    add_defines(built, source);
    text_print(source, "%s%s%s%s", common_cl, access_cl, builtins_cl, atomics_cl);
    text_add(source, out.declared.has_work_items ? phases_cl : "");
    text_add(source, raw_cl);
    declarations_finish(&out.declared, source);
    text_add(source, "#line 1 \"bindings\"\n");
    raw_types_finish(&out, source);
    text_take(source, &aliases);
    add_parameters(built, source);
    text_add(source, tile_cl);
    add_prefetch(built, source);
    text_take(source, &functions);
    for (uint32_t i = 0; i < MAX_SOURCE_FILES && built->source->files[i]; i++)
        text_print(source, "#line 1 \"%s, file %u\"\n%s", built->source->name, i,
                   built->source->files[i]);

    if (source->failed)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    return check_features(built, out.declared.features);
}
