// The search for a vendor's library, with a test plugin standing in for one.
#include "support.h"

#include "backends/common/library.h"

#include <unistd.h>

static char root[] = "/tmp/impel-root-XXXXXX";
static char folder[sizeof root + sizeof "/lib"];

static void make_root(void)
{
    core = borrow_services();
    cr_assert_not_null(mkdtemp(root));
    snprintf(folder, sizeof folder, "%s/lib", root);
    cr_assert_eq(symlink(FIXTURE_DIR, folder), 0);
    setenv("VENDOR_HOME", root, 1);
}

static void remove_root(void)
{
    unlink(folder);
    rmdir(root);
}

TestSuite(library, .init = make_root, .fini = remove_root);

static void *required;
static void *optional = &optional;

static impel_status open_first_of(const char *const *names, const char *(*objection)(const char *))
{
    const library_symbol symbols[] = {{"impel_plugin", &required, SYMBOL_REQUIRED},
                                      {"later_addition", &optional, SYMBOL_OPTIONAL}};
    return library_open(
        &(library){"the vendor", names, "VENDOR_HOME", "/no/root", symbols, 2, objection});
}

static const char *name_found(void)
{
    return ((impel_plugin_entry)required)(core)->name;
}

Test(library, takes_the_first_that_will_do)
{
    const char *const names[] = {"libabsent.so.2",    "libimpel-text.so",  "libimpel-nosymbol.so",
                                 "libimpel-short.so", "libimpel-newer.so", NULL};
    assert_ok(open_first_of(names, NULL));
    cr_assert_str_eq(name_found(), "short");
    cr_assert_null(optional);
}

static const char *dislike_short(const char *path)
{
    return strstr(path, "short") ? "it is too short" : NULL;
}

Test(library, moves_on_after_an_objection)
{
    const char *const names[] = {"libimpel-short.so", "libimpel-newer.so", NULL};
    assert_ok(open_first_of(names, dislike_short));
    cr_assert_str_eq(name_found(), "newer");
}

Test(library, names_every_path_tried)
{
    const char *const names[] = {"libabsent.so.2", "libimpel-nosymbol.so", "libimpel-short.so",
                                 NULL};
    cr_assert_eq(open_first_of(names, dislike_short), IMPEL_ERROR_NO_BACKEND);
    assert_holds(impel_error(), "tests/libabsent.so.2, libabsent.so.2, ");
    assert_holds(impel_error(), "/no/root/lib64/libabsent.so.2");
    assert_holds(impel_error(), "/lib/libimpel-nosymbol.so: it lacks impel_plugin");
    assert_holds(impel_error(), "/lib/libimpel-short.so: it is too short");
}

Test(library, never_looks_in_the_working_directory)
{
    // Through `..`, because the test runner puts the fixtures themselves on the system's path.
    const char *const names[] = {"../fixtures/libimpel-short.so", NULL};
    cr_assert_eq(chdir(root), 0);
    setenv("VENDOR_HOME", ".", 1);
    cr_assert_eq(open_first_of(names, NULL), IMPEL_ERROR_NO_BACKEND);
    setenv("VENDOR_HOME", root, 1);
    assert_ok(open_first_of(names, NULL));
}
