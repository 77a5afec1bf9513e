// What with_torch.py calls. It runs the matrix on CUDA, and lets PyTorch offer forms as any peer
// does: on the same arrays and stream, under the same check and the same clock.
#include "../matrix/matrix.h"
#include "../matrix/peer.h"
#include "runtime.h"

namespace
{

// As with_torch.py declares it.
struct TorchJob {
    const char *family;
    const char *type;
    void *stream;
    void *in;
    void *x; // or where a total goes
    void *y;
    int64_t n;
    int64_t equal_length; // 0 unless the row has equal segments
    int64_t k;
};

// Each returns whether it succeeded. `offer` calls matrix_add_form for each form that it has.
using TorchStep = bool();
using TorchOffer = bool(const TorchJob *job);

Job *offered = nullptr;

void check_torch(bool succeeded)
{
    if (!succeeded)
        throw std::runtime_error("PyTorch raised an exception");
}

} // namespace

extern "C" void matrix_add_form(const char *name, TorchStep *queue, TorchStep *tidy)
{
    const auto waiting = [stream = static_cast<cudaStream_t>(offered->stream)](TorchStep *step) {
        return [=] {
            check_torch(step());
            check_cuda(cudaStreamSynchronize(stream));
        };
    };
    offered->forms.push_back({name, waiting(queue), waiting(tidy)});
}

// `offer` is null where there is no PyTorch.
extern "C" int matrix_main(int argc, char **argv, TorchOffer *offer)
{
    if (offer) {
        Peer::enter("", "", [offer](Job &job) {
            const Row &row = job.row;
            const TorchJob request{row.family.c_str(),
                                   row.type.c_str(),
                                   job.stream,
                                   (row.in_place ? job.x : job.a).address,
                                   (row.family == "reduce" ? job.result : job.x).address,
                                   job.y.address,
                                   job.n,
                                   row.spread == Spread::equal ? row.length : 0,
                                   row.k};
            offered = &job;
            check_torch(offer(&request));
        });
    }
    return run_matrix(argc, argv, "cuda");
}
