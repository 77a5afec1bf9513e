// One row on the default device: its arrays, and each contender's way to work on them.
#ifndef BENCH_MATRIX_TRIAL_H
#define BENCH_MATRIX_TRIAL_H

#include "../buffers.h"
#include "../timing.h"
#include "families.h"

#include <list>

class Trial
{
  public:
    // Allocates the arrays, but does not fill them.
    explicit Trial(const Row &row);

    // Asks the peers for their forms, once. On the CPU, only those with all of the threads count.
    const std::vector<Form> &collect_forms();

    // Fills the inputs, and returns Impel followed by those forms. They last as long as the trial.
    std::vector<Contender> contenders();

  private:
    const impel_range &allocate(uint64_t bytes);
    impel_range lay_out(const Array &array, Memory &memory);
    void lay_out_segments();
    void lay_out_result();
    const Element &element_of(const Array &array) const;
    uint64_t length_of(Extent extent, uint64_t count) const;
    uint32_t result_bytes() const;

    void run_impel();
    void prepare(const Form &form);
    uint64_t digest(const Form &form);
    uint64_t digest_output(const Array &array, const impel_range &bytes, uint64_t count) const;

    const Family &family;
    Job job{};
    Operands operands;
    impel_policy policy{};
    std::list<Buffer> buffers;
    impel_range x_bytes{}, y_bytes{}; // all the memory of each output
    impel_range result_memory{};
    alignas(16) uint8_t pivot[Job::value_bytes] = {};
    const Form *latest = nullptr;
};

// Throws unless the device's digest of some known words is the host's. Rows rely on it.
void check_digest();

#endif
