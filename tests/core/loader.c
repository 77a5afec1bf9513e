// Usage: loader MODULE FUNCTION [TIMES]. Calls the function; with TIMES, unloads the module after
// each call.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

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
        if (argc > 3 && (dlclose(module) != 0 || dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD)))
            status = puts("the module stays loaded");
    }
    return status;
}
