// What the CPU peers share.
#ifndef BENCH_CPU_FORMS_H
#define BENCH_CPU_FORMS_H

#include "../matrix/peer.h"

// A job's arrays, typed. Loops get a copy, so that the compiler sees that no store can change it.
template <class T, class V = uint32_t, class B = V> struct Arrays {
    explicit Arrays(const Job &job)
        : n(job.n), in(job.row.in_place ? job.x : job.a), b(job.b), x(job.x), y(job.y),
          offsets(job.offsets), segments(job.segments), index(job.result), total(job.result)
    {
    }

    size_t n;
    const T *in;
    const B *b;
    T *x;
    V *y;
    const uint32_t *offsets;
    size_t segments;
    uint32_t *index; // the result, as a count or as indices
    T *total;        // the result, as an element
};

// Offers loop(arrays).
template <class T, class V = uint32_t, class B = V, class Loop>
Form &offer(Job &job, const char *name, Loop loop)
{
    return job.forms.emplace_back(
        Form{name, [loop, arrays = Arrays<T, V, B>(job)] { loop(arrays); }});
}

// Calls use(less) with the row's order. Every order of a number is the same to a compiler.
template <class T, class Use> void with_order(const Job &job, Use use)
{
    if constexpr (is_number<T> || std::is_same_v<T, s8>)
        use(std::less<T>{});
    else if (job.row.op == Op::built_in)
        use(std::less<T>{});
    else
        use(UserLess{});
}

template <class K, class V> struct KeyAndValue {
    K key;
    V value;

    bool operator<(const KeyAndValue &other) const
    {
        return key < other.key;
    }
};

// Offers sort(pairs) to a peer that sorts only one array. It is not charged for pairing each key
// with its value, nor for parting them again.
template <class K, class V, class Pair = KeyAndValue<K, V>, class Sort>
Form &offer_on_pairs(Job &job, const char *name, Sort sort)
{
    Pair *pairs = job.spare<Pair>(job.n);
    const Arrays<K, V> d(job);
    const auto join = [=] {
        for (size_t i = 0; i < d.n; i++) {
            pairs[i].key = d.x[i];
            pairs[i].value = d.y[i];
        }
    };
    const auto part = [=] {
        for (size_t i = 0; i < d.n; i++) {
            d.x[i] = pairs[i].key;
            d.y[i] = pairs[i].value;
        }
    };
    return job.forms.emplace_back(Form{name, [=] { sort(pairs); }, part, join});
}

#endif
