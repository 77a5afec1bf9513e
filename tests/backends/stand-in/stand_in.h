// What the two halves of the stand-in for HIP share.
#ifndef TESTS_BACKENDS_STAND_IN_H
#define TESTS_BACKENDS_STAND_IN_H

#include <stdbool.h>
#include <stdint.h>

#if MAJOR < 6
#define PROPERTIES_SYMBOL "hipGetDeviceProperties"
#else
#define PROPERTIES_SYMBOL "hipGetDevicePropertiesR0600"
#endif

// The stand-in is made of the CUDA plugin's files, which expect the library's services.
void stand_in_lend_services(void);

bool stand_in_open_compiler(int driver_version, uint32_t capability);

#endif
