// Runs tasks in child processes, so that a crash or a lost device costs one row and not the rest.
#ifndef BENCH_MATRIX_WORKERS_H
#define BENCH_MATRIX_WORKERS_H

#include <cstdint>
#include <functional>
#include <string>

enum class Verdict {
    fine,
    failed,
    failed_for_good, // the process can do no more, and another takes its place
};

// Has `workers` processes share the tasks below `count`, and returns how many failed. `died` is
// told of each task that took its process down. The caller must not have opened a device.
uint64_t run_in_workers(uint64_t count, uint32_t workers,
                        const std::function<Verdict(uint64_t task)> &run,
                        const std::function<void(uint64_t task, const std::string &why)> &died);

#endif
