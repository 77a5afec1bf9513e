// CUB's forms of top-k and of nth_element on a whole array.
#include "radix_forms.h"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_topk.cuh>

namespace
{

// DeviceTopK leaves its k in any order, and the row asks for them sorted.
auto in_any_order(cudaStream_t stream)
{
    namespace execution = cuda::execution;
    return cuda::std::execution::env{cuda::stream_ref(stream),
                                     execution::require(execution::determinism::not_guaranteed,
                                                        execution::output_ordering::unsorted)};
}

const auto offer_top_k = [](auto element, Job &job) {
    using T = decltype(element);
    const T *in = job.a;
    T *out = job.x;
    const int32_t k = int32_t(job.row.k);
    const Step select = cub_step(job, [=, n = job.n](Scratch &s, cudaStream_t stream) {
        return cub::DeviceTopK::MinKeys(s.memory, s.bytes, in, out, n, k, in_any_order(stream));
    });
    const Sorted<T> least(job, out, k);
    if (k == 1)
        return offer(job, "cub", {select});
    offer(job, "cub", {select, sort_step(job, radix_sort_of<T>(job, k), least)},
          [=] { least.copy_back(); });
};
const Peer top_k("top_k", Numbers{}, offer_top_k);
const Peer top_k_halves("top_k", Halves{}, offer_top_k);

const Peer top_k_by_key("top_k_by_key", TypeList<Keyed<f32, u32>>{}, [](auto keyed, Job &job) {
    using K = typename decltype(keyed)::Key;
    using V = typename decltype(keyed)::Value;
    const K *keys = job.a;
    const V *values = job.b;
    K *keys_out = job.x;
    V *values_out = job.y;
    const int32_t k = int32_t(job.row.k);
    const Step select = cub_step(job, [=, n = job.n](Scratch &s, cudaStream_t stream) {
        return cub::DeviceTopK::MinPairs(s.memory, s.bytes, keys, keys_out, values, values_out, n,
                                         k, in_any_order(stream));
    });
    const Sorted<K> least(job, keys_out, k);
    const Sorted<V> theirs(job, values_out, k);
    offer(job, "cub", {select, sort_step(job, radix_sort_of<K>(job, k), least, theirs)}, [=] {
        least.copy_back();
        theirs.copy_back();
    });
});

// CUB has no nth_element. This form finds the least half of the keys, and the greatest of those,
// which is the median. It is not charged for putting the other keys on either side of that.
const Peer median("nth_element", Numbers{}, [](auto element, Job &job) {
    using T = decltype(element);
    if (job.row.op == Op::user)
        return;
    const int32_t n = job.n;
    const int32_t k = n / 2 + 1;
    T *data = job.x;
    T *least = job.spare<T>(k);
    T *found = job.spare<T>(1);
    const Step select = cub_step(job, [=](Scratch &s, cudaStream_t stream) {
        return cub::DeviceTopK::MinKeys(s.memory, s.bytes, static_cast<const T *>(data), least, n,
                                        k, in_any_order(stream));
    });
    const Step take_greatest = cub_step(job, [=](Scratch &s, cudaStream_t stream) {
        return cub::DeviceReduce::Max(s.memory, s.bytes, least, found, k, stream);
    });
    const Sorted<T> all(job, data, n);
    const Step sort_all = sort_step(job, radix_sort_of<T>(job, n), all);
    offer(job, "cub/top_k", {select, take_greatest}, [=, stream = stream_of(job)] {
        sort_all();
        all.copy_back();
        queue_copy(stream, found, data + n / 2, 1);
    });
});

} // namespace
