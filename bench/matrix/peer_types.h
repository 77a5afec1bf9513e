// The element types and operators as the peers see them. elements.cpp has Impel's equals.
#ifndef BENCH_MATRIX_PEER_TYPES_H
#define BENCH_MATRIX_PEER_TYPES_H

#include <cstdint>
#include <string>
#include <type_traits>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

// A struct whose first field is its key. It is aligned as well as its size allows, so that a peer
// can move it with the widest loads.
template <class Word, uint32_t count>
struct alignas(sizeof(Word) * count % 16 == 0  ? 16
               : sizeof(Word) * count % 8 == 0 ? 8
                                               : 4) Record {
    Word field[count];

    ANYWHERE friend Record operator+(Record a, const Record &b)
    {
        for (uint32_t i = 0; i < count; i++)
            a.field[i] += b.field[i];
        return a;
    }

    ANYWHERE friend bool operator<(const Record &a, const Record &b)
    {
        for (uint32_t i = 0; i + 1 < count; i++)
            if (a.field[i] != b.field[i])
                return a.field[i] < b.field[i];
        return a.field[count - 1] < b.field[count - 1];
    }

    ANYWHERE friend bool operator==(const Record &a, const Record &b)
    {
        bool same = true;
        for (uint32_t i = 0; i < count; i++)
            same &= a.field[i] == b.field[i];
        return same;
    }
};

using u8 = uint8_t;
using i16 = int16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using f32 = float;
using f64 = double;
using s8 = Record<uint32_t, 2>;
using s12 = Record<uint32_t, 3>;
using s16 = Record<uint64_t, 2>;
using s32 = Record<uint64_t, 4>;

// The type of a row that has both keys and values.
template <class K, class V> struct Keyed {
    using Key = K;
    using Value = V;
};

template <class T> constexpr bool is_number = std::is_arithmetic_v<T>;

template <class T> std::string type_name(T)
{
    if (!is_number<T>)
        return "s" + std::to_string(sizeof(T));
    const char *kind = std::is_floating_point_v<T> ? "f" : std::is_signed_v<T> ? "i" : "u";
    return kind + std::to_string(8 * sizeof(T));
}

template <class K, class V> std::string type_name(Keyed<K, V>)
{
    return type_name(K{}) + "+" + type_name(V{});
}

template <class... T> struct TypeList {
};

// grid.cpp has the same lists by name. A row whose type no peer has is reported as skipped.
using Numbers = TypeList<u8, i16, u32, u64, f32, f64>;
using AllTypes = TypeList<u8, i16, u32, u64, f32, f64, s12, s16, s32>;
using SortTypes = TypeList<u8, i16, u32, u64, f32, f64, s8, s12, s16, s32>;
using SomeTypes = TypeList<u8, u32, f64, s16>;
using RowTypes = TypeList<u8, u32, f32, f64, s16>;
using RowSortTypes = TypeList<i16, u32, f32, u64>;
using SortPairs =
    TypeList<Keyed<u32, u32>, Keyed<f32, u32>, Keyed<u64, u32>, Keyed<u64, u64>, Keyed<u32, s16>>;
using RunPairs = TypeList<Keyed<u32, u32>, Keyed<u8, u8>, Keyed<i16, f32>, Keyed<u64, f64>,
                          Keyed<u32, s12>, Keyed<s16, u64>>;
using SomePairs = TypeList<Keyed<u32, u32>, Keyed<u64, u64>>;

template <class T> ANYWHERE auto key_of(const T &element)
{
    if constexpr (is_number<T>)
        return element;
    else
        return element.field[0];
}

template <class T> struct Below {
    decltype(key_of(T{})) limit;

    ANYWHERE bool operator()(const T &element) const
    {
        return key_of(element) < limit;
    }
};

struct UserPlus {
    template <class T> ANYWHERE T operator()(const T &a, const T &b) const
    {
        return T(a + b);
    }
};

struct UserLess {
    template <class T> ANYWHERE bool operator()(const T &a, const T &b) const
    {
        return key_of(a) < key_of(b);
    }
};

struct Negate {
    template <class T> ANYWHERE T operator()(T x) const
    {
        if constexpr (is_number<T>) {
            return T(-x);
        } else {
            for (auto &field : x.field)
                field = 0 - field;
            return x;
        }
    }
};

// Changes a number, or a struct's key.
struct Affine {
    template <class T> ANYWHERE T operator()(T x) const
    {
        if constexpr (is_number<T>) {
            return T(3 * x + 1);
        } else {
            x.field[0] = 3 * x.field[0] + 1;
            return x;
        }
    }
};

struct ThreeRounds {
    template <class T> ANYWHERE T operator()(T x) const
    {
        for (uint32_t round = 0; round < 3; round++)
            x = Affine{}(x);
        return x;
    }
};

#endif
