// Impel's algorithms over the ranks of an MPI communicator, with one device for each rank.
//
// The ranks' inputs, in the order of the ranks, make up one long range, and so do their outputs.
//
// - Every rank calls the same function, with the same element types, operators and initial value.
//   Ranks may have different backends, and any number of elements, or none.
// - A call blocks. Its policy may not be nosync, warm up, ask for a size or an event, or record.
// - If a call fails on one rank, every rank returns that status, and impel_error names the rank.
//   The outputs are then undefined.
// - Ranges may be buffers, host arrays or views, but may not have a length on the device, and an
//   output may not be impel_discard.
// - Elements travel as bytes through host memory. So any MPI will do, but the machines must agree
//   on the order of bytes.
#ifndef IMPEL_MPI_H
#define IMPEL_MPI_H

#include <impel/impel.h>
#include <mpi.h>

IMPEL_BEGIN_DECLARATIONS

// Opens a device of the backend that this rank would use by default. The ranks on one machine take
// its devices in turn.
IMPEL_CALL impel_status impel_mpi_device_open(MPI_Comm ranks, impel_device **device);

// Adds up every rank's `count`, and gives this rank's even share of the sum. The shares differ by
// at most one, and the first ranks get the longer ones.
IMPEL_CALL impel_status impel_mpi_share(MPI_Comm ranks, uint64_t count, uint64_t *share);

// A stable sort. Each rank gets exactly as many elements as its `output` holds, however many keys
// are equal, so the outputs' lengths must add up to the inputs'. impel_mpi_share gives balanced
// ones. `output` may overlap `input`. Scratch: a copy of the input and that of impel_sort_copy on
// the device, and copies of the input and the output on the host.
IMPEL_CALL impel_status impel_mpi_sort(const impel_policy *policy, MPI_Comm ranks,
                                       impel_range input, impel_range output, impel_op less);

// The same for keys, each with its value. `values_out` is as long as `keys_out`.
IMPEL_CALL impel_status impel_mpi_sort_by_key(const impel_policy *policy, MPI_Comm ranks,
                                              impel_range keys, impel_range values,
                                              impel_range keys_out, impel_range values_out,
                                              impel_op less);

// Combines `initial` and then the elements, in order, and gives every rank the same result.
//
// Here and below, each rank's total is kept in the output's type, which `combine` must accept.
// Reproducible floats have the same bits as long as each rank has the same elements.
IMPEL_CALL impel_status impel_mpi_reduce(const impel_policy *policy, MPI_Comm ranks,
                                         impel_range input, impel_range initial, impel_op combine,
                                         impel_range result);

// output[i] combines all elements of earlier ranks, and input[0] to input[i]. `output` may be
// `input`, which is read twice.
IMPEL_CALL impel_status impel_mpi_inclusive_scan(const impel_policy *policy, MPI_Comm ranks,
                                                 impel_range input, impel_range output,
                                                 impel_op combine);

// output[i] combines `initial`, all elements of earlier ranks, and input[0] to input[i - 1].
// `output` may be `input`, which is read twice.
IMPEL_CALL impel_status impel_mpi_exclusive_scan(const impel_policy *policy, MPI_Comm ranks,
                                                 impel_range input, impel_range output,
                                                 impel_range initial, impel_op combine);

// Writes the first key and the total of each run of equal keys. A run may go on over several
// ranks, and belongs to the one where it starts. `count` is the number of this rank's runs. The
// outputs may overlap the inputs. Scratch: a key and a total for each element, on the device.
IMPEL_CALL impel_status impel_mpi_reduce_by_key(const impel_policy *policy, MPI_Comm ranks,
                                                impel_range keys, impel_range values,
                                                impel_range keys_out, impel_range values_out,
                                                impel_op equal, impel_op combine,
                                                impel_range count);

IMPEL_END_DECLARATIONS

#endif
