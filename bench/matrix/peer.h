// How a peer enters the matrix. Nothing here depends on Impel, so a change to the library never
// recompiles a peer.
#ifndef BENCH_MATRIX_PEER_H
#define BENCH_MATRIX_PEER_H

#include "peer_types.h"
#include "row.h"

#include <cstring>
#include <functional>
#include <vector>

using Step = std::function<void()>;

// One way to do a row's job. Each step throws on failure.
struct Form {
    std::string name;      // LIBRARY or LIBRARY/VARIANT
    Step run;              // returns when the work is complete
    Step tidy{};           // moves the results to where Impel leaves them; not timed
    Step prepare{};        // puts the input in the layout that the peer wants; not timed
    bool threaded = false; // a CPU form that uses all of the job's threads
};

// Converts to a pointer to any element type.
struct Memory {
    void *address = nullptr;

    template <class T> operator T *() const
    {
        return static_cast<T *>(address);
    }
};

// A row's arrays on the device. families.cpp says what each family finds in them.
struct Job {
    static constexpr uint32_t value_bytes = 32; // holds any element, or two indices

    Row row;
    int32_t n;        // most peers are fastest with 32-bit sizes
    int32_t split;    // the two inputs of a merge are the elements before and from this index
    int32_t segments; // or runs
    int32_t haystack;
    uint32_t bin_width; // a power of two; the first bin starts at 0
    uint32_t threads;   // on the CPU
    void *stream;       // on a GPU

    Memory a, b;    // the inputs
    Memory x, y;    // the outputs; work in place finds copies of a and b here
    Memory offsets; // uint32_t, one more than the segments
    Memory result;  // a total, a uint32_t count, or uint32_t indices
    Memory pivot;   // on the host: the predicate accepts keys below this element's

    // Memory on the device that lasts as long as the job.
    std::function<Memory(uint64_t bytes)> allocate;

    template <class T> T *spare(uint64_t count) const
    {
        return allocate(count * sizeof(T));
    }

    // For a form whose result comes to the host, and not to `result`.
    template <class T> void hand_back(const T &value)
    {
        static_assert(sizeof value <= value_bytes);
        memcpy(returned, &value, sizeof value);
        has_returned = true;
    }

    alignas(16) uint8_t returned[value_bytes];
    bool has_returned;

    std::vector<Form> forms;
};

// Each object of this class enters one family's forms into the program that it is linked with.
class Peer
{
  public:
    // For a row of that family and one of those types, offer(T{}, job) adds to `job.forms`. It
    // must not read the arrays, which are filled afterwards.
    template <class... T, class Offer> Peer(const char *family, TypeList<T...>, Offer offer)
    {
        (enter(family, type_name(T{}), [offer](Job &job) { offer(T{}, job); }), ...);
    }

    // An empty `family` and `type` stand for every row.
    static void enter(const std::string &family, const std::string &type,
                      std::function<void(Job &)> offer);

    static void collect_forms(Job &job);
};

// The predicate of the job's row.
template <class T> Below<T> predicate(const Job &job)
{
    const T *pivot = job.pivot;
    return {key_of(*pivot)};
}

#endif
