// The device data of each pipeline, and the peers' ways to run it. All libraries take the same
// steps, in arrays that exist beforehand, and end with one number on the host.
#ifndef BENCH_PIPELINES_JOBS_H
#define BENCH_PIPELINES_JOBS_H

#include "../cuda/radix.h"

#include <functional>
#include <memory>
#include <vector>

template <class T> struct Array {
    T *data;
    uint32_t count;

    T *end() const
    {
        return data + count;
    }
};

// Owns a pipeline's arrays, and knows which of them hold its results.
class Arrays
{
  public:
    explicit Arrays(cudaStream_t on_stream) : stream(on_stream)
    {
    }

    template <class T> Array<T> temporary(uint32_t count)
    {
        return {static_cast<T *>(allocate(count * sizeof(T))), count};
    }

    template <class T> Array<T> output(uint32_t count)
    {
        const Array<T> array = temporary<T>(count);
        results.push_back({array.data, count * sizeof(T), nullptr, true});
        return array;
    }

    template <class T> Array<T> input(const std::vector<T> &values)
    {
        const Array<T> array = temporary<T>(uint32_t(values.size()));
        copy(values.data(), array.data, values.size() * sizeof(T));
        return array;
    }

    // An input that a run turns into a result.
    template <class T> Array<T> in_place(const std::vector<T> &values)
    {
        const Array<T> array = output<T>(uint32_t(values.size()));
        results.back().original = input(values).data;
        return array;
    }

    // An input that a run destroys.
    template <class T> Array<T> consumed(const std::vector<T> &values)
    {
        const Array<T> array = in_place(values);
        results.back().is_checked = false;
        return array;
    }

    void poison() const;
    void restore() const;
    uint64_t digest() const;

  private:
    struct Result {
        void *data;
        uint64_t bytes;
        const void *original;
        bool is_checked;
    };

    void *allocate(uint64_t bytes);
    void copy(const void *from, void *to, uint64_t bytes) const;

    cudaStream_t stream;
    std::vector<std::shared_ptr<void>> blocks;
    std::vector<Result> results;
};

// Counts the canonical k-mers of n letters. The answer is how many are distinct.
struct KmerCount {
    static constexpr uint32_t k = 21;
    struct Word {
        uint64_t bases, unknown; // 32 letters at two bits each
    };

    KmerCount(Arrays &arrays, uint32_t n);
    Array<char> letters;
    Array<Word> words;
    Array<uint64_t> kmers, distinct;
    Array<uint32_t> counts, length;
};

// Compresses the rows of n coordinates, summing duplicates. The answer is how many are left.
struct CooToCsr {
    CooToCsr(Arrays &arrays, uint32_t n);
    uint32_t index_bits;
    Array<uint32_t> rows, columns;
    Array<double> values, sums;
    Array<uint64_t> places;
    Array<uint32_t> distinct_rows, distinct_columns, starts, length;
};

// Finds distances from vertex 0 over n edges. The answer is how many vertices it reaches.
struct Bfs {
    Bfs(Arrays &arrays, uint32_t n);
    Array<uint32_t> starts, columns;
    Array<int32_t> distances;
    Array<uint32_t> visited, visited_count, ends;
};

// Moves n particles some steps. The answer is how many close pairs there were in all.
struct CellList {
    static constexpr uint32_t steps = 4;
    struct alignas(16) Particle {
        float x, y, dx, dy;
    };

    CellList(Arrays &arrays, uint32_t n);
    uint32_t side;
    Array<Particle> particles, ordered;
    Array<uint32_t> cells, order, starts;
    Array<uint64_t> pair_counts;
};

// Filters n sales, sums them by shop, and ranks the shops. The answer is a hash of the best rows.
struct GroupBy {
    static constexpr uint32_t shop_bits = 10, least_amount = 100, limit = 5;
    struct Summary {
        uint64_t count, sum;
        uint32_t min, max;
    };
    struct Best {
        Summary summaries[limit];
        uint32_t shops[limit];
        uint64_t hash() const;
    };

    GroupBy(Arrays &arrays, uint32_t n);
    Array<uint32_t> all_shops, all_amounts, shops, amounts, groups, lengths;
    Array<Summary> summaries;
};

// Filters n keys, sorts them and counts each. Its results stay on the device, so its answer is 0.
struct Chain {
    Chain(Arrays &arrays, uint32_t n);
    Array<uint32_t> keys, kept, distinct, counts, lengths;
};

using Runner = std::function<uint64_t()>;

// Each takes its spare arrays from `arrays`, and returns what runs the job.
namespace with_cub
{
Runner runner(Arrays &arrays, cudaStream_t stream, CountWidth width, const KmerCount &job);
Runner runner(Arrays &arrays, cudaStream_t stream, CountWidth width, const CooToCsr &job);
Runner runner(Arrays &arrays, cudaStream_t stream, CountWidth width, const Bfs &job);
Runner runner(Arrays &arrays, cudaStream_t stream, CountWidth width, const CellList &job);
Runner runner(Arrays &arrays, cudaStream_t stream, CountWidth width, const GroupBy &job);
Runner runner(Arrays &arrays, cudaStream_t stream, CountWidth width, const Chain &job);
} // namespace with_cub

namespace with_thrust
{
uint64_t run(cudaStream_t stream, const KmerCount &job);
uint64_t run(cudaStream_t stream, const CooToCsr &job);
uint64_t run(cudaStream_t stream, const Bfs &job);
uint64_t run(cudaStream_t stream, const CellList &job);
uint64_t run(cudaStream_t stream, const GroupBy &job);
uint64_t run(cudaStream_t stream, const Chain &job);
} // namespace with_thrust

#endif
