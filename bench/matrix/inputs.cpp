// Every input starts as 64-bit draws, which its element type then converts. Impel does the work, so
// that this one file serves every device and gigabytes never cross the bus.
#include "inputs.h"

#include "../buffers.h"
#include "../report.h"
#include "../stir.h"

#include <cmath>
#include <cstring>

IMPEL_FUNCTION(uint64_t, noise, (uint64_t i, uint64_t salt), { return stir(stir(i + 1) + salt); });

IMPEL_MAP(any_draw, uint64_t, (uint64_t, i), IMPEL_CAPTURE(uint64_t, salt),
          { return noise(i, salt); });

IMPEL_MAP(one_of, uint64_t, (uint64_t, draw), IMPEL_CAPTURE(uint64_t, choices),
          { return noise(draw % choices, 0); });

// Ranks from 2^j to 2^(j+1) are as likely together as those of any other octave.
IMPEL_MAP(zipf_draw, uint64_t, (uint64_t, draw), IMPEL_CAPTURE(uint32_t, octaves), {
    const uint64_t first = (uint64_t)1 << (uint32_t)(draw >> 32) % octaves;
    return noise(first + (draw & (first - 1)), 0);
});

IMPEL_MAP(shifted_down, uint64_t, (uint64_t, draw), IMPEL_CAPTURE(uint32_t, bits),
          { return draw >> bits; });

IMPEL_MAP(with_tied_top, uint64_t, (uint64_t, draw),
          { return noise((draw >> 32) % 1000, 0) << 32 | (uint32_t)draw; });

IMPEL_MAP(starts_run, uint64_t, (uint64_t, i), IMPEL_CAPTURE(uint32_t, length),
          IMPEL_CAPTURE(bool, ragged), { return (ragged ? noise(i, 0) : i) % length == 0; });

// From `least` up to but not including `least + span`, in the order of the draws.
IMPEL_MAP(whole_number, int64_t, (uint64_t, draw), IMPEL_CAPTURE(int32_t, least),
          IMPEL_CAPTURE(uint32_t, span), { return least + (int64_t)((draw >> 32) * span >> 32); });

// Cuts avoid a `gap` of elements in the middle.
IMPEL_MAP(cut, uint32_t, (uint32_t, i), IMPEL_CAPTURE(uint32_t, segments),
          IMPEL_CAPTURE(uint32_t, n), IMPEL_CAPTURE(uint32_t, gap), {
              if (i == 0 || i == segments)
                  return i == 0 ? 0 : n;
              const uint32_t place = (uint32_t)(noise(i, 0) % (n - gap));
              return place < (n - gap) / 2 ? place : place + gap;
          });

namespace
{

// Keeps the arrays of one row unrelated.
enum class Salt : uint64_t {
    keys = 1,
    addends,
    haystack,
    runs,
    from_keys,
    permutation,
};

class Draws : public Buffer
{
  public:
    Draws(uint64_t length, Salt salt) : Buffer(IMPEL_TYPE(uint64_t), length)
    {
        check_impel(impel_tabulate(nullptr, *this, any_draw(uint64_t(salt))));
    }

    void apply(const impel_op &op) const
    {
        check_impel(impel_transform(nullptr, *this, *this, op));
    }

    void shape(Keys keys, const Element &element) const
    {
        switch (keys) {
        case Keys::random:
            return;
        case Keys::sorted:
            return check_impel(impel_sort(nullptr, *this, IMPEL_LESS));
        case Keys::reversed:
            return check_impel(impel_sort(nullptr, *this, IMPEL_GREATER));
        case Keys::all_equal:
            return apply(one_of(1));
        case Keys::few_valued:
            return apply(one_of(16));
        case Keys::repeating:
            return apply(one_of(count));
        case Keys::zipf:
            return apply(zipf_draw(std::ilogb(count) + 1));
        case Keys::narrow:
            return apply(shifted_down(element.drawn_bits - narrow_bits));
        case Keys::tied_top:
            return apply(with_tied_top);
        }
    }

    void convert(const Element &element, const impel_range &array) const
    {
        check_impel(impel_transform(nullptr, *this, array, element.from_draw));
    }

    void convert_to_whole(int32_t least, uint32_t span, const impel_range &array) const
    {
        check_impel(
            impel_transform(nullptr, *this, impel_cast(int64_t, array), whole_number(least, span)));
    }
};

const impel_type *unsigned_of_size(uint32_t bytes)
{
    return impel_type_number(bytes == 1   ? IMPEL_KIND_U8
                             : bytes == 2 ? IMPEL_KIND_U16
                             : bytes == 4 ? IMPEL_KIND_U32
                                          : IMPEL_KIND_U64);
}

} // namespace

void fill::keys(const Operands &operands, const Element &element, const impel_range &array)
{
    const Draws draws(array.count, Salt::keys);
    draws.shape(operands.job.row.keys, element);
    draws.convert(element, array);
}

void fill::addends(const Operands & /*operands*/, const Element &element, const impel_range &array)
{
    const Draws draws(array.count, Salt::addends);
    if (strchr(element.name, 'f')) // a float of any width
        draws.convert_to_whole(-3, 7, array);
    else
        draws.convert(element, array);
}

void fill::runs(const Operands &operands, const Element &element, const impel_range &array)
{
    const Row &row = operands.job.row;
    if (row.length == 0)
        return keys(operands, element, array);
    const Draws draws(array.count, Salt::runs);
    check_impel(
        impel_tabulate(nullptr, draws, starts_run(row.length, row.spread != Spread::equal)));
    check_impel(impel_inclusive_scan(nullptr, draws, draws, IMPEL_PLUS));
    draws.apply(any_draw(uint64_t(Salt::runs)));
    draws.convert(element, array);
}

void fill::two_sorted(const Operands &operands, const Element &element, const impel_range &array)
{
    const uint64_t split = operands.job.split;
    const Draws draws(array.count, Salt::keys);
    draws.shape(operands.job.row.keys, element);
    check_impel(impel_sort(nullptr, impel_slice(draws, 0, split), IMPEL_LESS));
    check_impel(impel_sort(nullptr, impel_slice(draws, split, draws.count - split), IMPEL_LESS));
    draws.convert(element, array);
}

void fill::haystack(const Operands & /*operands*/, const Element &element, const impel_range &array)
{
    const Draws draws(array.count, Salt::haystack);
    draws.shape(Keys::sorted, element);
    draws.convert(element, array);
}

void fill::samples(const Operands &operands, const Element &element, const impel_range &array)
{
    const Job &job = operands.job;
    const Draws draws(array.count, Salt::keys);
    draws.shape(job.row.keys, element);
    draws.convert_to_whole(0, job.row.bins * job.bin_width, array);
}

void fill::bin_indices(const Operands &operands, const Element &element, const impel_range &array)
{
    const Draws draws(array.count, Salt::keys);
    draws.shape(operands.job.row.keys, element);
    draws.convert_to_whole(0, operands.job.row.bins, array);
}

void fill::edges(const Operands &operands, const Element & /*element*/, const impel_range &array)
{
    check_impel(
        impel_sequence(nullptr, array, impel_value(0), impel_value(operands.job.bin_width)));
}

void fill::lengths(const Operands &operands, const Element & /*element*/, const impel_range &array)
{
    const impel_range begins = impel_slice(operands.offsets, 0, array.count);
    const impel_range ends = impel_slice(operands.offsets, 1, array.count);
    check_impel(impel_transform(nullptr, impel_zip(ends, begins), array, IMPEL_MINUS));
}

void fill::from_keys(const Operands &operands, const Element &element, const impel_range &array)
{
    const impel_range bits =
        impel_range_reinterpret(unsigned_of_size(operands.key.type->size), operands.a);
    const Draws draws(array.count, Salt::from_keys);
    check_impel(impel_transform(nullptr, bits, draws, any_draw(uint64_t(Salt::from_keys))));
    draws.convert(element, array);
}

void fill::permutation(const Operands &operands, const Element & /*element*/,
                       const impel_range &array)
{
    const impel_range indices = impel_counting(uint32_t, 0, array.count);
    check_impel(operands.job.row.keys == Keys::sorted
                    ? impel_copy(nullptr, indices, array)
                    : impel_shuffle_copy(nullptr, indices, array, uint64_t(Salt::permutation)));
}

void fill::offsets(const Operands &operands)
{
    const Job &job = operands.job;
    if (job.row.spread == Spread::equal)
        return check_impel(
            impel_sequence(nullptr, operands.offsets, impel_value(0), impel_value(job.row.length)));
    const uint32_t gap = job.row.spread == Spread::skewed ? job.n / 2 : 0;
    check_impel(impel_tabulate(nullptr, operands.offsets, cut(job.segments, job.n, gap)));
    check_impel(impel_sort(nullptr, operands.offsets, IMPEL_LESS));
}

void fill::pivot(const Element &element, uint32_t percent, void *host)
{
    const uint64_t draw = UINT64_MAX / 100 * percent;
    check_impel(impel_transform(nullptr, impel_host(&draw, 1),
                                impel_range_host(element.type, host, 1, true), element.from_draw));
}
