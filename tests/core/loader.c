// Usage: loader MODULE FUNCTION [TIMES [stays]]. Calls the function; with TIMES, closes the module
// after each call, and checks that it is unloaded, or else that it stays.
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_loaded(const char *path)
{
    void *module = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    return module && dlclose(module) == 0;
}

int main(int argc, char **argv)
{
    int status = argc < 3;
    for (long left = argc > 3 ? strtol(argv[3], NULL, 10) : 1; left > 0 && status == 0; left--) {
        void *module = dlopen(argv[1], RTLD_NOW);
        int (*function)(void) = module ? (int (*)(void))dlsym(module, argv[2]) : NULL;
        if (!function) {
            puts(dlerror());
            return EXIT_FAILURE;
        }
        status = function();
        if (argc > 3 && (dlclose(module) != 0 || is_loaded(argv[1]) != (argc > 4)))
            status = puts(argc > 4 ? "the module is unloaded" : "the module stays loaded");
    }
    return status;
}
