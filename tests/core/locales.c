// The library does the same in a locale with a decimal comma, and in a Turkish one, where the lower
// case of I is not i. A backend that compiles nothing keeps the source of every primitive.
#include "child.h"
#include "scratch_folder.h"
#include "support.h"
#include "tests/backends/offline/offline.h"
#include "tests/backends/paper.h"

#include <ctype.h>
#include <locale.h>
#include <sys/mman.h>

enum {
    SOURCE_ROOM = 16 << 20
};

static char *sources; // shared with the child that writes them
static size_t source_bytes;
static const char *locale;
static uint32_t failures;

static impel_status describe(uint32_t index, impel_device_info *info)
{
    (void)index;
    info->kind = IMPEL_DEVICE_DISCRETE_GPU;
    info->features = IMPEL_FEATURE_F64 | IMPEL_FEATURE_IEEE | IMPEL_FEATURE_ATOMICS_64 |
                     IMPEL_FEATURE_SUBGROUPS | IMPEL_FEATURE_LOOK_BACK;
    info->memory_bytes = UINT64_C(1) << 30;
    info->compute_units = info->subgroup_width = 32;
    info->max_group_size = info->argument_bytes = 1024;
    info->local_bytes = 64 << 10;
    return IMPEL_OK;
}

static impel_status keep_source(void *device, const char *source, void **binary, size_t *bytes)
{
    if (source_bytes + strlen(source) >= SOURCE_ROOM)
        return paper_services->fail(IMPEL_ERROR_SYSTEM, "there is no room for the source");
    source_bytes = (size_t)(stpcpy(sources + source_bytes, source) - sources);
    return paper_compile(device, source, binary, bytes);
}

static const impel_backend *scribe_plugin(const impel_services *services)
{
    static impel_backend table = {.name = "scribe", .describe = describe, .compile = keep_source};
    return paper_backend(&table, services);
}

static void count_failure(const char *call, impel_status status)
{
    if (status != IMPEL_OK)
        fprintf(stderr, "%s: %s\n", call, impel_error());
    failures += status != IMPEL_OK;
}

static impel_status scale(const impel_policy *policy, float *number)
{
    const impel_parameter input = {"INPUT", IMPEL_TYPE(float), IMPEL_ROLE_ARGUMENT};
    const impel_op_text text = {.name = "Inflate",
                                .result = input.type,
                                .parameters = &input,
                                .parameter_count = 1,
                                .body = "{ return fminf(INPUT * 1.5f + 1e3f, INFINITY); }"};
    const impel_op_definition *definition = NULL;
    IMPEL_TRY(impel_op_define(&text, &definition));
    return impel_transform(policy, impel_constant(2.5F, 1), impel_host(number, 1),
                           impel_op_bind(definition, NULL));
}

static int generate_every_source(void)
{
    float number = 0;
    impel_device *cpu = NULL;
    if (!setlocale(LC_ALL, locale))
        return EXIT_FAILURE;
    count_failure("register", impel_backend_register(scribe_plugin));
    count_failure("buffers", warm_every_primitive(100000, "", count_failure));
    count_failure("text", scale(&impel_par(.warm_up = true), &number));
    count_failure("open", impel_device_open("cpu", &cpu));
    count_failure("text on the CPU", scale(&impel_par(.device = cpu), &number));
    return failures > 0 || number != 1003.75F || strcmp(setlocale(LC_ALL, NULL), locale) != 0;
}

static const char *sources_in(const char *name)
{
    locale = name;
    sources = mmap(NULL, SOURCE_ROOM, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    cr_assert_neq(sources, MAP_FAILED);
    cr_assert_eq(in_child(generate_every_source), 0, "in %s", name);
    return sources;
}

// Whether it could be built from the system's sources.
static bool make_locale(const char *language, const char *characters)
{
    const pid_t child = fork();
    if (child == 0) {
        char folder[32];
        snprintf(folder, sizeof folder, "./%s", language);
        execlp("localedef", "localedef", "-i", language, "-f", characters, folder, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    return finish_child(child) == 0;
}

Test(locales, change_no_source_and_no_name, .fini = remove_scratch_folder)
{
    cr_assert(enter_scratch_folder());
    if (!make_locale("de_DE", "ISO-8859-1") || !make_locale("tr_TR", "ISO-8859-9"))
        cr_skip_test("the sources of locales are not installed");
    setenv("LOCPATH", scratch_folder, 1);
    cr_assert(setlocale(LC_ALL, "de_DE") && *localeconv()->decimal_point == ',');
    cr_assert(setlocale(LC_ALL, "tr_TR") && (tolower)('I') != 'i');

    setenv("IMPEL_BACKEND", "SCRIBE", 1);
    setenv("IMPEL_CACHE_MIB", "0", 1);
    const char *plain = sources_in("C");
    cr_assert_not_null(strstr(plain, "1.5f"));
    cr_assert_eq(strcmp(sources_in("de_DE"), plain), 0);
    cr_assert_eq(strcmp(sources_in("tr_TR"), plain), 0);
}
