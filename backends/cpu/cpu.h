// The entry to the CPU backend, which is linked into the library so that a lone binary always runs.
#ifndef BACKENDS_CPU_CPU_H
#define BACKENDS_CPU_CPU_H

#include <impel/backend.h>

const impel_backend *cpu_plugin(const impel_services *services);

#endif
