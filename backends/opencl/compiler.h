// Compiling with the compiler in an OpenCL driver.
#ifndef BACKENDS_OPENCL_COMPILER_H
#define BACKENDS_OPENCL_COMPILER_H

#include "opencl.h"

// Fills in the architecture, the compiler, and what the prelude gives.
void opencl_compiler_describe(cl_device_id device, impel_device_info *info);

const char *opencl_prelude(void *device);
impel_status opencl_compile(void *device, const char *source, void **binary, size_t *bytes);

// Builds a program that was made from source or from a binary.
impel_status opencl_build(const opencl_device *device, cl_program program);

#endif
