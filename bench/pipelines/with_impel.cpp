// Impel's pipelines. Lengths stay on the device, so only a pipeline's last call waits.
#include "with_impel.h"

#include <cmath>
#include <numeric>

#define NO_KMER UINT64_MAX

IMPEL_STRUCT(word, (uint64_t, bases), (uint64_t, unknown));

IMPEL_MAP(pack, word, (uint32_t, index), IMPEL_READS(char, letters),
          IMPEL_CAPTURE(uint32_t, length), {
              word w = {0, 0};
              for (uint32_t i = 32 * index; i < 32 * index + 32; i++) {
                  const uint32_t c = i < length ? (uint8_t)letters[i] : 'N';
                  w.bases = 4 * w.bases + ((c >> 1 ^ c >> 2) & 3);
                  w.unknown = 4 * w.unknown + (c == 'N');
              }
              return w;
          });

// The 64 bits that start `skip` bits into `high`.
IMPEL_FUNCTION(uint64_t, funnel, (uint64_t high, uint64_t low, uint32_t skip),
               { return high << skip | low >> 1 >> (63 - skip); });

IMPEL_FUNCTION(uint64_t, swap_fields, (uint64_t x, uint64_t mask, uint32_t width),
               { return (x >> width & mask) | (x & mask) << width; });

IMPEL_MAP(kmer_at, uint64_t, (uint32_t, i), IMPEL_READS(word, words),
          IMPEL_CAPTURE(uint32_t, spare), {
              const word high = words[i / 32];
              const word low = words[i / 32 + 1];
              if (funnel(high.unknown, low.unknown, i % 32 * 2) >> spare != 0)
                  return NO_KMER;
              const uint64_t forward = funnel(high.bases, low.bases, i % 32 * 2) >> spare;
              uint64_t backward = swap_fields(~forward, 0x3333333333333333, 2);
              backward = swap_fields(backward, 0x0f0f0f0f0f0f0f0f, 4);
              backward = swap_fields(backward, 0x00ff00ff00ff00ff, 8);
              backward = swap_fields(backward, 0x0000ffff0000ffff, 16);
              backward = swap_fields(backward, 0x00000000ffffffff, 32) >> spare;
              return forward < backward ? forward : backward;
          });

IMPEL_MAP(place_of, uint64_t, (uint32_t, row), (uint32_t, column), IMPEL_CAPTURE(uint32_t, bits),
          { return (uint64_t)row << bits | column; });

IMPEL_STRUCT(coordinate, (uint32_t, row), (uint32_t, column));

IMPEL_MAP(coordinate_of, coordinate, (uint64_t, place), IMPEL_CAPTURE(uint32_t, bits), {
    const coordinate c = {(uint32_t)(place >> bits), (uint32_t)place & ((1U << bits) - 1)};
    return c;
});

IMPEL_ACTION(start_search, (uint32_t, vertex), IMPEL_WRITES(int32_t, distances),
             IMPEL_WRITES(uint32_t, visited), IMPEL_WRITES(uint32_t, visited_count), {
                 distances[vertex] = vertex == 0 ? 0 : -1;
                 if (vertex == 0) {
                     visited[0] = 0;
                     visited_count[0] = 1;
                 }
             });

IMPEL_MAP(degree, uint32_t, (uint32_t, vertex), IMPEL_READS(uint32_t, starts),
          { return starts[vertex + 1] - starts[vertex]; });

// The frontier is `size` of the visited vertices, from `begin` on.
IMPEL_ACTION(follow_edge, (uint32_t, slot), IMPEL_CAPTURE(int32_t, level),
             IMPEL_CAPTURE(uint32_t, begin), IMPEL_CAPTURE(uint32_t, size),
             IMPEL_READS(uint32_t, ends), IMPEL_READS(uint32_t, starts),
             IMPEL_READS(uint32_t, columns), IMPEL_WRITES(int32_t, distances),
             IMPEL_WRITES(uint32_t, visited), IMPEL_WRITES(uint32_t, visited_count), {
                 uint32_t owner = 0;
                 for (uint32_t left = size; left > 1; left -= left / 2)
                     owner += ends[owner + left / 2 - 1] <= slot ? left / 2 : 0;
                 const uint32_t to =
                     columns[starts[visited[begin + owner] + 1] - (ends[owner] - slot)];
                 if (impel_atomic_cas_i32(&distances[to], -1, level) == -1)
                     visited[impel_atomic_add_u32(visited_count, 1)] = to;
             });

IMPEL_STRUCT(particle, (float, x), (float, y), (float, dx), (float, dy));

IMPEL_FUNCTION(uint32_t, band, (float at, uint32_t side),
               { return (uint32_t)fminf(fmaxf(at * (float)side, 0), (float)(side - 1)); });

IMPEL_STRUCT(member, (uint32_t, cell), (uint32_t, index));

IMPEL_MAP(member_of, member, (particle, p), (uint32_t, i), IMPEL_CAPTURE(uint32_t, side), {
    const member m = {band(p.y, side) * side + band(p.x, side), i};
    return m;
});

// The multiply-add is spelled out on both sides, so that they round alike.
IMPEL_MAP(later_neighbours, uint64_t, (uint32_t, i), IMPEL_READS(particle, all),
          IMPEL_READS(uint32_t, starts), IMPEL_CAPTURE(uint32_t, side),
          IMPEL_CAPTURE(float, radius), {
              const float x = all[i].x;
              const float y = all[i].y;
              const float reach = 1.001F * radius;
              uint32_t count = 0;
              for (uint32_t row = band(y, side); row <= band(y + reach, side); row++) {
                  const uint32_t begin = starts[row * side + band(x - reach, side)];
                  const uint32_t end = starts[row * side + band(x + reach, side) + 1];
                  for (uint32_t j = begin > i ? begin : i + 1; j < end; j++) {
                      const float across = all[j].x - x;
                      const float up = all[j].y - y;
                      count += fmaf(across, across, up * up) < radius * radius;
                  }
              }
              return count;
          });

IMPEL_MAP(drift, particle, (particle, p), {
    const float dx = p.x + p.dx < 0 || p.x + p.dx >= 1 ? -p.dx : p.dx;
    const float dy = p.y + p.dy < 0 || p.y + p.dy >= 1 ? -p.dy : p.dy;
    const particle moved = {p.x + dx, p.y + dy, dx, dy};
    return moved;
});

IMPEL_PREDICATE(large_sale, (uint32_t, shop), (uint32_t, amount), IMPEL_CAPTURE(uint32_t, least), {
    (void)shop;
    return amount >= least;
});

IMPEL_STRUCT(summary, (uint64_t, count), (uint64_t, sum), (uint32_t, min), (uint32_t, max));

IMPEL_MAP(summary_of, summary, (uint32_t, amount), {
    const summary one = {1, amount, amount, amount};
    return one;
});

IMPEL_COMBINE(join, summary, {
    const summary both = {a.count + b.count, a.sum + b.sum, b.min < a.min ? b.min : a.min,
                          b.max > a.max ? b.max : a.max};
    return both;
});

IMPEL_COMPARE(greater_sum, summary, { return a.sum > b.sum; });

IMPEL_PREDICATE(is_odd, (uint32_t, x), { return (x & 1) != 0; });

namespace
{

// A queue's two policies, and its view of a job's arrays.
struct Context {
    explicit Context(const Queue &queue) : device(queue.device)
    {
        nosync.stream = blocking.stream = queue.stream;
        nosync.nosync = true;
    }

    template <class T> impel_range wrap(const Array<T> &array, const impel_type *type) const
    {
        return impel_range_wrap(device, type, array.data, array.count, true);
    }

    template <class T> impel_range wrap(const Array<T> &array) const
    {
        return wrap(array, impel_value(T{}).type);
    }

    uint32_t fetch(const impel_range &word) const
    {
        uint32_t value = 0;
        check_impel(impel_copy(&blocking, word, impel_result(&value)));
        return value;
    }

    impel_device *device;
    impel_policy nosync{};
    impel_policy blocking{};
};

impel_range indices(uint64_t count)
{
    return impel_counting(uint32_t, 0, count);
}

// What queues the chain's calls under a policy.
auto chain_calls(const Context &on, const Chain &job)
{
    return
        [keys = on.wrap(job.keys), room = on.wrap(job.kept), distinct = on.wrap(job.distinct),
         counts = on.wrap(job.counts), lengths = on.wrap(job.lengths)](const impel_policy *policy) {
            const impel_range kept_count = impel_slice(lengths, 0, 1);
            const impel_range kept = impel_first(room, kept_count);
            check_impel(impel_copy_if(policy, keys, room, is_odd, kept_count));
            check_impel(impel_sort(policy, kept, IMPEL_LESS));
            check_impel(impel_run_length_encode(policy, kept, distinct, counts,
                                                impel_slice(lengths, 1, 1)));
        };
}

} // namespace

Runner with_impel::runner(const Queue &queue, const KmerCount &job)
{
    const Context on(queue);
    return [on, letters = on.wrap(job.letters), words = on.wrap(job.words, IMPEL_TYPE(word)),
            kmers = on.wrap(job.kmers), length = on.wrap(job.length),
            distinct = on.wrap(job.distinct), counts = on.wrap(job.counts)] {
        const uint32_t bits = 2 * KmerCount::k;
        const impel_range windows = impel_map(kmer_at(words, 64 - bits), indices(letters.count));
        const impel_range valid = impel_first(kmers, length);
        uint64_t size = 0;
        check_impel(impel_transform(&on.nosync, indices(words.count), words,
                                    pack(letters, uint32_t(letters.count))));
        check_impel(impel_remove_copy(&on.nosync, windows, kmers, impel_value(NO_KMER), length));
        check_impel(impel_sort(&on.nosync, valid, impel_by_bits(0, bits, IMPEL_LESS)));
        check_impel(
            impel_run_length_encode(&on.blocking, valid, distinct, counts, impel_result(&size)));
        return size;
    };
}

Runner with_impel::runner(const Queue &queue, const CooToCsr &job)
{
    const Context on(queue);
    return [on, bits = job.index_bits, entries = impel_zip(on.wrap(job.rows), on.wrap(job.columns)),
            values = on.wrap(job.values), places = on.wrap(job.places),
            rows = on.wrap(job.distinct_rows), columns = on.wrap(job.distinct_columns),
            sums = on.wrap(job.sums), starts = on.wrap(job.starts), length = on.wrap(job.length)] {
        const impel_range distinct = impel_map_into(coordinate_of(bits), impel_zip(rows, columns));
        check_impel(impel_transform(&on.nosync, entries, places, place_of(bits)));
        check_impel(
            impel_sort_by_key(&on.nosync, places, values, impel_by_bits(0, 2 * bits, IMPEL_LESS)));
        check_impel(impel_reduce_by_key(&on.nosync, places, values, distinct, sums, IMPEL_EQUAL,
                                        IMPEL_PLUS, length));
        check_impel(impel_lower_bound(&on.nosync, impel_first(rows, length), indices(starts.count),
                                      starts, IMPEL_LESS));
        return on.fetch(length);
    };
}

Runner with_impel::runner(const Queue &queue, const Bfs &job)
{
    const Context on(queue);
    return [on, starts = on.wrap(job.starts), columns = on.wrap(job.columns),
            distances = on.wrap(job.distances), visited = on.wrap(job.visited),
            visited_count = on.wrap(job.visited_count), ends = on.wrap(job.ends)] {
        check_impel(impel_for_each(&on.nosync, indices(distances.count),
                                   start_search(distances, visited, visited_count)));
        uint32_t begin = 0;
        uint32_t end = 1;
        for (int32_t level = 1; begin < end; level++) {
            const uint32_t size = end - begin;
            const impel_range degrees =
                impel_map(degree(starts), impel_slice(visited, begin, size));
            const impel_range slots =
                impel_first(indices(columns.count), impel_slice(ends, size - 1, 1));
            check_impel(
                impel_inclusive_scan(&on.nosync, degrees, impel_slice(ends, 0, size), IMPEL_PLUS));
            check_impel(impel_for_each(&on.nosync, slots,
                                       follow_edge(level, begin, size, ends, starts, columns,
                                                   distances, visited, visited_count)));
            begin = end;
            end = on.fetch(visited_count); // only the host can end the loop
        }
        return end;
    };
}

Runner with_impel::runner(const Queue &queue, const CellList &job)
{
    const Context on(queue);
    return [on, side = job.side, particles = on.wrap(job.particles, IMPEL_TYPE(particle)),
            ordered = on.wrap(job.ordered, IMPEL_TYPE(particle)), cells = on.wrap(job.cells),
            order = on.wrap(job.order), starts = on.wrap(job.starts),
            pair_counts = on.wrap(job.pair_counts)] {
        const impel_range all = indices(particles.count);
        const impel_op by_cell =
            impel_by_bits(0, uint32_t(std::ilogb(side * side - 1)) + 1, IMPEL_LESS);
        const impel_op neighbours = later_neighbours(ordered, starts, side, 1 / float(side));
        for (uint32_t step = 0; step < CellList::steps; step++) {
            check_impel(impel_transform(&on.nosync, impel_zip(particles, all),
                                        impel_zip(cells, order), member_of(side)));
            check_impel(impel_sort_by_key(&on.nosync, cells, order, by_cell));
            check_impel(impel_gather(&on.nosync, order, particles, ordered));
            check_impel(
                impel_lower_bound(&on.nosync, cells, indices(starts.count), starts, IMPEL_LESS));
            check_impel(impel_transform(&on.nosync, ordered, particles, drift));
            check_impel(impel_transform_reduce(&on.nosync, all, neighbours, impel_value(0),
                                               IMPEL_PLUS, impel_slice(pair_counts, step, 1)));
        }
        uint64_t pairs[CellList::steps] = {};
        check_impel(impel_copy(&on.blocking, pair_counts, impel_host(&pairs[0], CellList::steps)));
        return std::accumulate(std::begin(pairs), std::end(pairs), uint64_t{0});
    };
}

Runner with_impel::runner(const Queue &queue, const GroupBy &job)
{
    const Context on(queue);
    return
        [on, sales = impel_zip(on.wrap(job.all_shops), on.wrap(job.all_amounts)),
         shops = on.wrap(job.shops), amounts = on.wrap(job.amounts), groups = on.wrap(job.groups),
         summaries = on.wrap(job.summaries, IMPEL_TYPE(summary)), lengths = on.wrap(job.lengths)] {
            const impel_range kept = impel_slice(lengths, 0, 1);
            const impel_range keys = impel_first(shops, kept);
            const impel_range values = impel_first(amounts, kept);
            const impel_range group_count = impel_slice(lengths, 1, 1);
            check_impel(impel_copy_if(&on.nosync, sales, impel_zip(shops, amounts),
                                      large_sale(GroupBy::least_amount), kept));
            check_impel(impel_sort_by_key(&on.nosync, keys, values,
                                          impel_by_bits(0, GroupBy::shop_bits, IMPEL_LESS)));
            check_impel(impel_reduce_by_key(&on.nosync, keys, impel_map(summary_of, values), groups,
                                            summaries, IMPEL_EQUAL, join, group_count));

            GroupBy::Best best{};
            check_impel(impel_top_k_by_key(
                &on.blocking, impel_first(summaries, group_count), impel_first(groups, group_count),
                impel_range_host(IMPEL_TYPE(summary), best.summaries, GroupBy::limit, true),
                impel_host(&best.shops[0], GroupBy::limit), greater_sum, impel_discard()));
            return best.hash();
        };
}

Runner with_impel::runner(const Queue &queue, const Chain &job)
{
    const Context on(queue);
    return [on, calls = chain_calls(on, job)] {
        calls(&on.nosync);
        check_impel(impel_stream_sync(on.nosync.stream));
        return 0;
    };
}

Runner with_impel::graph_runner(const Queue &queue, const Chain &job)
{
    const Context on(queue);
    impel_policy recording = on.nosync;
    check_impel(impel_graph_create(&on.nosync, &recording.graph));
    const std::shared_ptr<impel_graph> graph(recording.graph, impel_graph_release);
    chain_calls(on, job)(&recording);
    check_impel(impel_graph_finish(graph.get()));
    return [on, graph] {
        check_impel(impel_graph_launch(&on.nosync, graph.get()));
        check_impel(impel_stream_sync(on.nosync.stream));
        return 0;
    };
}
