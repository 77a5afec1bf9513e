// For LD_PRELOAD: a machine on which the library that HIDDEN names, such as libnvrtc, cannot be
// loaded.
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

void *dlopen(const char *file, int mode)
{
    void *(*real)(const char *, int) = NULL;
    void *const symbol = dlsym(RTLD_NEXT, "dlopen");
    memcpy((void *)&real, (const void *)&symbol, sizeof real);
    // The runtime of HIP has hiprtc in it too, so it is found only the first time.
    static void *hip_runtime;
    const int is_hip = file && strstr(file, "libamdhip64");
    if (is_hip && (!hip_runtime || mode & RTLD_NOLOAD)) {
        void *const found = real(file, mode);
        hip_runtime = found ? found : hip_runtime;
        return found;
    }
    const char *const hidden = getenv("HIDDEN");
    const int is_hidden = is_hip || (file && hidden && strstr(file, hidden));
    return real(is_hidden ? "/absent/compiler.so" : file, mode);
}
