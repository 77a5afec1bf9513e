// A shuffle is a gather through a pseudorandom permutation. Each element computes its own source
// index from the seed, so the permutation is never stored.
#include <impel/copy.h>

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/function.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/tasks.h"

IMPEL_FUNCTION(uint64_t, shuffle_mix, (uint64_t x), {
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93UL;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93UL;
    return x ^ (x >> 32);
});

// A Feistel network permutes the numbers of `bits` bits. Applying it until the result is below
// `count` (cycle walking) permutes the numbers below `count`. With few bits, it needs more rounds
// to look random. A Feistel network gives only even permutations, so the final addition makes them
// odd for half of the keys.
//
// Users rely on a seed's permutation staying the same, so none of this may change.
IMPEL_MAP(shuffled_index, uint64_t, (uint64_t, index), (uint64_t, count),
          IMPEL_CAPTURE(uint64_t, key), {
              if (index >= count)
                  return index;
              const uint32_t bits = count <= 16 ? 4 : 64 - (uint32_t)__builtin_clzl(count - 1);
              const uint32_t rounds = bits < 16 ? 12 : 4;
              const uint32_t low_bits = bits / 2;
              const uint64_t low_mask = (1UL << low_bits) - 1;
              const uint64_t high_mask = (1UL << (bits - low_bits)) - 1;
              do {
                  uint64_t low = index & low_mask;
                  uint64_t high = index >> low_bits;
                  uint64_t round_key = key;
                  for (uint32_t i = 0; i < rounds; i++) {
                      round_key += 0x9e3779b97f4a7c15UL;
                      high ^= shuffle_mix(round_key ^ low) & high_mask;
                      round_key += 0x9e3779b97f4a7c15UL;
                      low ^= shuffle_mix(round_key ^ high) & low_mask;
                  }
                  index =
                      ((high << low_bits | low) + (key >> 63)) & (high_mask << low_bits | low_mask);
              } while (index >= count);
              return index;
          });

static expr shuffled(lowering *job, expr elements, impel_length length, uint64_t seed)
{
    const impel_op op = shuffled_index(shuffle_mix(seed + 0x9e3779b97f4a7c15));
    expr index = function_call(job, op, (expr[]){expr_index(job), length_value(job, length)}, 2);
    return expr_gather(job, elements, index, length.capacity);
}

impel_status impel_shuffle(const impel_policy *policy, impel_range range, uint64_t seed)
{
    lowering *job = lowering_begin(__func__, policy);
    const source in = open_mutable(job, "range", &range);
    expr copy = materialize(job, in.length, in.elements);
    add_map(job, in.length, shuffled(job, copy, in.length, seed), in.target);
    return lowering_finish(job);
}

impel_status impel_shuffle_copy(const impel_policy *policy, impel_range input, impel_range output,
                                uint64_t seed)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output(job, "output", &output, input.count);
    const source in = open_input(job, "input", &input, APART);
    write_elements(job, in.length,
                   shuffled(job, convert_for_output(job, in.elements, &out), in.length, seed),
                   &out);
    return lowering_finish(job);
}
