// The host data of one row, and the peers' ways to process it.
#ifndef BENCH_CPU_PEER_H
#define BENCH_CPU_PEER_H

#include <cstdint>
#include <map>
#include <string>
#include <vector>

struct Job {
    size_t n;
    uint32_t *input;
    void *output; // sorts find a copy of the input here
    uint32_t *values;
    uint64_t *pairs; // keys above their values, for peers that sort only one array
    bool in_pairs;   // such a peer's result is there
    uint32_t scalar;

    template <class T> T *out() const
    {
        return static_cast<T *>(output);
    }
};

// Each peer that is installed defines one of these, which adds it to `all`.
struct Peer {
    using Rows = std::map<std::string, void (*)(Job &job)>;

    Peer(const char *peer_name, std::string peer_form, Rows peer_rows)
        : name(peer_name), form(std::move(peer_form)), rows(std::move(peer_rows))
    {
        all().push_back(this);
    }

    static std::vector<const Peer *> &all()
    {
        static std::vector<const Peer *> peers;
        return peers;
    }

    const char *name;
    std::string form; // which instructions it uses
    Rows rows;
};

#if defined(__AVX512F__)
constexpr const char *as_compiled = "compiled for AVX-512";
#elif defined(__AVX2__)
constexpr const char *as_compiled = "compiled for AVX2";
#else
constexpr const char *as_compiled = "compiled without AVX2";
#endif

constexpr auto odd = [](uint32_t x) { return (x & 1) != 0; };

#endif
