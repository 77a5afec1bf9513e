// Fills and hashes buffers where they are, since gigabytes are slow to bring to the host.
#include "buffers.h"

#include "report.h"
#include "stir.h"

IMPEL_MAP(noise, uint32_t, (uint64_t, i), { return (uint32_t)stir(i); });
IMPEL_MAP(unit_step, int32_t, (uint64_t, i), { return (stir(i) % 4 == 0) - (stir(i) % 4 == 1); });
IMPEL_MAP(placed, uint64_t, (uint32_t, word), (uint64_t, i), { return stir(i << 32 | word); });

Buffer::Buffer(const impel_type *element, uint64_t length)
    : impel_range(impel_range_alloc(nullptr, element, length))
{
    check_impel(impel_check(*this));
}

Buffer::~Buffer()
{
    impel_free(nullptr, *this);
}

void fill_with_noise(const impel_range &range)
{
    check_impel(impel_tabulate(nullptr, impel_reinterpret(uint32_t, range), noise));
}

void fill_with_steps(const impel_range &range)
{
    check_impel(impel_tabulate(nullptr, impel_cast(int32_t, range), unit_step));
}

uint64_t digest_range(const impel_range &range)
{
    const impel_range words = impel_reinterpret(uint32_t, range);
    uint64_t hash = 0;
    check_impel(impel_transform_reduce(nullptr,
                                       impel_zip(words, impel_counting(uint64_t, 0, words.count)),
                                       placed, impel_value(0), IMPEL_PLUS, impel_result(&hash)));
    return hash;
}
