// For LD_PRELOAD: a machine on which NVRTC and hiprtc cannot be loaded.
#include <dlfcn.h>
#include <string.h>

void *dlopen(const char *file, int mode)
{
    void *(*real)(const char *, int) = NULL;
    void *const symbol = dlsym(RTLD_NEXT, "dlopen");
    memcpy((void *)&real, (const void *)&symbol, sizeof real);
    const int is_hidden = file && (strstr(file, "libnvrtc") || strstr(file, "libhiprtc"));
    return real(is_hidden ? "/absent/compiler.so" : file, mode);
}
