// Compiles the operators that are given as text, with `cc` and 1.0's headers.
#include "serial.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct compiled {
    const impel_op_definition *op;
    map_loop *loop;
    const struct compiled *next;
} compiled;

static void write_type(FILE *file, const impel_type *type)
{
    if (!type || type->kind < IMPEL_KIND_STRUCT)
        return;
    for (uint32_t i = 0; i < type->field_count; i++)
        write_type(file, type->fields[i].type);
    fprintf(file, "#ifndef HAS_%1$s\n#define HAS_%1$s\ntypedef struct %1$s {", type->name);
    for (const impel_field *at = type->fields; at < type->fields + type->field_count; at++)
        fprintf(file, at->length ? "%s %s[%u];" : "%s %s;", at->type->name, at->name, at->length);
    fprintf(file, "} %s;\n#endif\n", type->name);
}

// The library's own macro makes the loop.
static void write_source(FILE *file, const impel_op_definition *op)
{
    static const char *const roles[] = {"", "IMPEL_CAPTURE", "IMPEL_READS", "IMPEL_WRITES"};
    fputs("#include <float.h>\n#include <impel/operator.h>\n#include <limits.h>\n"
          "#include <math.h>\n#include <stdlib.h>\n#include <string.h>\n",
          file);
    write_type(file, op->result);
    for (uint32_t i = 0; i < op->parameter_count; i++)
        write_type(file, op->parameters[i].type);
    for (const impel_definition *each = *op->definitions; each; each = each->next)
        write_type(file, each->type);
    for (const impel_definition *each = *op->definitions; each; each = each->next) {
        if (each->text)
            fprintf(file, "%s%s\n", each->constant ? "" : "static inline ", each->text);
    }
    fprintf(file, "#define RESULT %s\n#define PARAMETERS %u",
            op->result ? op->result->name : "void", op->parameter_count);
    for (const impel_parameter *at = op->parameters; at < op->parameters + op->parameter_count;
         at++)
        fprintf(file, ", %s(%s, %s)", roles[at->role], at->type->name, at->name);
    fprintf(file,
            ", ~\n#define EXPANDED(m, ...) m(__VA_ARGS__)\n"
            "static RESULT impel__body_op(int impel__nothing\n"
            "    EXPANDED(IMPEL__PARAMETERS, IMPEL__DECLARE_, PARAMETERS)) %s\n"
            "EXPANDED(IMPEL__LOOPS_%s, 0, op, RESULT, PARAMETERS)\n"
            "void *const loop = impel__map0_op;\n",
            op->body, op->result ? "MAP" : "ACTION");
}

static map_loop *compile(const impel_op_definition *op)
{
    // dlopen knows a library by its name, so each needs a name of its own.
    char path[] = P_tmpdir "/impel-serial-XXXXXX";
    char command[4096];
    close(mkstemp(path));
    snprintf(command, sizeof command,
             "cc -w -ffp-contract=off -shared -fPIC -I'%s' -o %s -xc - -lm", HEADERS_PATH, path);
    FILE *compiler = popen(command, "we"); // NOLINT(cert-env33-c): no part of it is input
    if (compiler)
        write_source(compiler, op);
    void *library = compiler && pclose(compiler) == 0 ? dlopen(path, RTLD_NOW) : NULL;
    unlink(path);
    if (library)
        return *(map_loop *const *)dlsym(library, "loop");
    services->fail(IMPEL_ERROR_COMPILE, "operator %s does not compile for serial", op->name);
    return NULL;
}

map_loop *text_loop(const impel_op_definition *op)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static const compiled *known;
    pthread_mutex_lock(&lock);
    const compiled *found = known;
    while (found && found->op != op)
        found = found->next;
    map_loop *loop = found ? found->loop : compile(op);
    compiled *added = loop && !found ? services->allocate(sizeof *added) : NULL;
    if (added) {
        *added = (compiled){op, loop, known};
        known = added;
    }
    pthread_mutex_unlock(&lock);
    return loop;
}
