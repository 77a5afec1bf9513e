// The description of one row of the matrix. Every device and every peer works from this.
#ifndef BENCH_MATRIX_ROW_H
#define BENCH_MATRIX_ROW_H

#include <cstdint>
#include <optional>
#include <string>

// Which operator the call is given. Impel and its peers always get the same kind.
enum class Op {
    built_in, // the library's own: plus, less or negate. Structs go field by field.
    user,     // a function that the library cannot see into. It orders structs by their key.
    looping,  // a user's function with a short loop in it
    by_key,   // the built-in order of a struct's key, which is its first field
    bits,     // the built-in order, with the promise that only the low `narrow_bits` vary
};

// What the keys look like.
enum class Keys {
    random,
    sorted,
    reversed,
    all_equal,
    few_valued, // 16 values
    zipf,       // the frequency of a value falls as one over its rank
    repeating,  // drawn from as many values as there are elements, so that many come twice
    narrow,     // only the low `narrow_bits` vary
    tied_top,   // the upper half of the bits takes 1,000 values, and the lower half is random
};

// How the lengths of segments, or of runs of equal keys, vary about their mean.
enum class Spread {
    equal,
    ragged, // cut at random places, so some are empty
    skewed, // one holds half of the elements, and the others are ragged
};

constexpr uint32_t narrow_bits = 20;

struct Row {
    std::string family; // a name from families.cpp
    std::string type;   // a name from elements.cpp, or KEYS+VALUES with two of them
    uint64_t n = 0;
    Op op = Op::built_in;
    Keys keys = Keys::random;
    bool in_place = false;
    std::optional<uint32_t> percent; // of the elements that pass the predicate
    uint32_t length = 0;             // the mean length of a segment or a run
    Spread spread = Spread::equal;
    uint32_t k = 0;
    uint32_t bins = 0;
    uint32_t haystack = 0; // how many elements are searched; 0 for as many as there are needles
    bool odd_size = false;
    bool unaligned = false; // the arrays start one element into their memory
    bool blocking = false;  // the call itself waits, and its count or total comes to the host
};

// Such as "segmented_sort/f32/ragged=256". It leaves out the size, and whatever is the default.
std::string name_of(const Row &row);

#endif
