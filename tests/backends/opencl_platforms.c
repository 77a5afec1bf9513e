// Useless OpenCL platforms beside the machine's own, through the real ICD loader.
#include "support.h"

#include <glob.h>
#include <limits.h>
#include <unistd.h>

static char vendors[] = "/tmp/impel-vendors-XXXXXX";
static char installed[PATH_MAX]; // a pattern for the files that name the machine's drivers
static char log_text[TRANSCRIPT_BYTES];

static void add_useless_driver(void)
{
    char path[PATH_MAX];
    cr_assert_not_null(mkdtemp(vendors));
    snprintf(path, sizeof path, "%s/useless.icd", vendors);
    FILE *file = fopen(path, "w");
    cr_assert_not_null(file);
    fputs(FIXTURE_DIR "/libuseless-icd.so\n", file);
    fclose(file);

    const char *folder = getenv("OCL_ICD_VENDORS");
    snprintf(installed, sizeof installed, "%s/*.icd", folder ? folder : "/etc/OpenCL/vendors");
    // The loader in the CUDA toolkit puts no slash between the folder and a file's name.
    snprintf(path, sizeof path, "%s/", vendors);
    setenv("OCL_ICD_VENDORS", path, 1);
    setenv("OCL_ICD_PLATFORM_SORT", "none", 1);
    impel_log_set(transcribe, log_text, IMPEL_LOG_SELECT);
}

static void remove_vendors(void)
{
    char pattern[PATH_MAX];
    glob_t files;
    snprintf(pattern, sizeof pattern, "%s/*", vendors);
    if (glob(pattern, 0, NULL, &files) == 0) {
        for (size_t i = 0; i < files.gl_pathc; i++)
            unlink(files.gl_pathv[i]);
        globfree(&files);
    }
    rmdir(vendors);
}

TestSuite(opencl_platforms, .init = add_useless_driver, .fini = remove_vendors);

Test(opencl_platforms, bad_ones_do_not_spoil_a_good_one)
{
    glob_t drivers = {0};
    if (glob(installed, 0, NULL, &drivers) != 0 && !getenv("OCL_ICD_FILENAMES"))
        cr_skip_test("no OpenCL driver is named in %s", installed);
    for (size_t i = 0; i < drivers.gl_pathc; i++) {
        char link[PATH_MAX];
        snprintf(link, sizeof link, "%s/%zu.icd", vendors, i);
        cr_assert_eq(symlink(drivers.gl_pathv[i], link), 0);
    }
    globfree(&drivers);

    assert_sums(NULL);
    cr_assert_str_neq(impel_device_describe(NULL)->name, "mute");
    assert_holds(log_text, "has no device (result -1)");
    assert_holds(log_text, "has no device (result -5)");
    assert_holds(log_text, "\"mute\" has no compiler");
}

Test(opencl_platforms, bad_ones_alone_give_a_reason)
{
    impel_device *device = NULL;
    unsetenv("OCL_ICD_FILENAMES");
    cr_assert_eq(impel_device_open("opencl", &device), IMPEL_ERROR_NO_BACKEND);
    assert_holds(impel_error(), "no usable OpenCL device");
    assert_ok(impel_device_open("opencl,cpu", &device));
    assert_sums(device);
}
