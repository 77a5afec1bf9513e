"""For each algorithm, a function that gives its arguments, with the right answer in its outputs."""

import bisect
from collections import Counter
from itertools import accumulate, groupby

import binding as b
from nest import convert, negate

CALLS = {}


def algorithm(function):
    CALLS[function.__name__] = function
    return function


def adder(kind):
    if kind in b.NUMBERS:
        return lambda x, y: convert(kind, x + y)
    return lambda x, y: tuple(adder(each)(p, q) for each, p, q in zip(kind, x, y))


def totals(kind, values, initial=None):
    start = None if initial is None else convert(kind, initial)
    return list(accumulate((convert(kind, x) for x in values), adder(kind), initial=start))


def stencil(flags):
    return b.function("stencil", b.Op)(flags, b.IDENTITY)


def runs(keys, values):
    return [(key, [value for _, value in run])
            for key, run in groupby(zip(keys, values), lambda row: row[0])]


def where(values, flags, wanted):
    return [value for value, flag in zip(values, flags) if flag == wanted]


@algorithm
def copy(t):
    values = t.values()
    return t.input(values), t.output(values)


@algorithm
def swap_ranges(t):
    first, second = t.values(), t.values()
    return t.changed((t.kind, first, second), (t.kind, second, first))


@algorithm
def gather(t):
    values = t.values(count=t.random.randint(1, 9))
    indices = t.random.choices(range(len(values)), k=t.count)
    return t.input(indices, t.index_kind()), t.input(values), t.output([values[i] for i in indices])


@algorithm
def scatter(t):
    values, indices = t.values(), t.random.sample(range(t.count + 2), t.count)
    placed = dict(zip(indices, values))
    return (*t.inputs((t.kind, values), (t.index_kind(), indices)),
            t.output([placed.get(i) for i in range(t.count + 2)]))


@algorithm
def gather_if(t):
    values, flags = t.values(count=5), t.flags()
    indices = [t.random.randrange(5) if flag else 99 for flag in flags]
    return (*t.inputs((t.index_kind(), indices), ("u8", flags)), t.input(values),
            t.output([values[i] if i < 5 else None for i in indices]), b.IDENTITY)


@algorithm
def scatter_if(t):
    values, flags, indices = t.values(), t.flags(), t.random.sample(range(t.count), t.count)
    placed = dict(where(list(zip(indices, values)), flags, 1))
    return (*t.inputs((t.kind, values), (t.index_kind(), indices), ("u8", flags)),
            t.output([placed.get(i) for i in range(t.count)]), b.IDENTITY)


@algorithm
def reverse(t):
    values = t.values()
    return t.changed((t.kind, values, values[::-1]))


@algorithm
def reverse_copy(t):
    values = t.values()
    return t.input(values), t.output(values[::-1])


@algorithm
def transform(t):
    values = t.values()
    (both,) = t.changed((t.kind, values, [negate(t.kind, x) for x in values]))
    return both, both, b.NEGATE


@algorithm
def transform_if(t):
    values, flags = t.values(), t.flags()
    source, tested = t.inputs((t.kind, values), ("u8", flags))
    kept = [value if flag else None for value, flag in zip(values, flags)]
    return source, t.output(kept), b.IDENTITY, stencil(tested)


@algorithm
def fill(t):
    (value,) = t.values(count=1)
    return t.output([value] * t.count, exact=True), t.value(value)


@algorithm
def sequence(t):
    kind = t.builder.kind(0)
    return (t.output([3 + 2 * i for i in range(t.count)], kind, exact=True), t.value(3, kind=kind),
            t.value(2, kind=kind))


@algorithm
def adjacent_difference(t):
    values = t.values()
    result = values[:1] + list(map(max, values[1:], values))
    if t.random.random() < 0.5:
        return t.input(values), t.output(result), b.MAX
    return *t.changed((t.kind, values, result)) * 2, b.MAX


@algorithm
def replace(t):
    values = t.values()
    both, becomes = t.mutable(values)
    (old, old_range), (new, new_range) = t.value_from(both, values), t.value_from(both, values)
    return becomes([new if value == old else value for value in values]), old_range, new_range


@algorithm
def reduce(t):
    values, (initial,), kind = t.values(), t.values(count=1), t.wider(t.kind)
    return (t.input(values), t.value(initial), t.plus(kind),
            t.result(totals(kind, values, initial)[-1], kind=kind))


@algorithm
def inner_product(t):
    first, second, (initial,), kind = t.values(), t.values(), t.values(count=1), t.wider(t.kind)
    return (*t.inputs((t.kind, first), (t.kind, second)), t.value(initial), t.plus(kind), b.MAX,
            t.result(totals(kind, map(max, first, second), initial)[-1], kind=kind))


@algorithm
def reduce_by_key(t):
    keys, values, kind = t.flags(), t.values(), t.wider(t.kind)
    found = runs(keys, values)
    return (*t.inputs(("u8", keys), (t.kind, values)),
            t.output([key for key, _ in found], t.wider("u8")),
            t.output([totals(kind, run)[-1] for _, run in found], kind), b.EQUAL, t.plus(kind),
            t.result(len(found)))


@algorithm
def count(t):
    values, (wanted,) = t.values(), t.values(count=1)
    return t.input(values), t.value(wanted), t.result(values.count(wanted))


@algorithm
def minmax_element(t):
    values = t.values()
    return t.input(values), t.less(), *(t.result(values.index(pick(values)) if values else 0)
                                      for pick in (min, max))


@algorithm
def inclusive_scan(t):
    values, kind = t.values(), t.wider(t.kind)
    return t.input(values), t.output(totals(kind, values), kind), t.plus(kind)


@algorithm
def inclusive_scan_from(t):
    values = t.values()
    both, becomes = t.mutable(values)
    initial, initial_range = t.value_from(both, values)
    return both, becomes(totals(t.kind, values, initial)[1:]), initial_range, t.plus(t.kind)


@algorithm
def exclusive_scan(t):
    values = t.values()
    both, becomes = t.mutable(values)
    initial, initial_range = t.value_from(both, values)
    return both, becomes(totals(t.kind, values, initial)[:-1]), initial_range, t.plus(t.kind)


@algorithm
def inclusive_scan_by_key(t):
    keys, values = t.values(), t.values()
    result = [x for _, run in runs(keys, values) for x in totals(t.kind, run)]
    both, source = t.changed((t.kind, keys, result), (t.kind, values, []))
    return both, source, both, b.EQUAL, t.plus(t.kind)


@algorithm
def exclusive_scan_by_key(t):
    keys, values, (initial,), kind = t.flags(), t.values(), t.values(count=1), t.wider(t.kind)
    result = [x for _, run in runs(keys, values) for x in totals(kind, run, initial)[:-1]]
    return (*t.inputs(("u8", keys), (t.kind, values)), t.output(result, kind), t.value(initial),
            b.EQUAL, t.plus(kind))


@algorithm
def copy_if(t):
    values, flags = t.values(), t.flags()
    source, tested = t.inputs((t.kind, values), ("u8", flags))
    return source, t.output(where(values, flags, 1)), stencil(tested), t.result(sum(flags))


@algorithm
def remove(t):
    values = t.values()
    both, becomes = t.mutable(values)
    unwanted, unwanted_range = t.value_from(both, values)
    kept = [value for value in values if value != unwanted]
    return becomes(kept), unwanted_range, t.result(len(kept))


@algorithm
def unique_by_key(t):
    keys, values = t.flags(), t.values()
    found = runs(keys, values)
    return (*t.changed(("u8", keys, [key for key, _ in found]),
                       (t.kind, values, [run[0] for _, run in found])), b.EQUAL,
            t.result(len(found)))


@algorithm
def run_length_encode(t):
    values = t.values()
    found = runs(values, values)
    return (t.input(values), t.output([value for value, _ in found]),
            t.output([len(run) for _, run in found], t.index_kind()), t.result(len(found)))


@algorithm
def run_length_decode(t):
    values, lengths = t.values(), t.builder.draw("u8", t.count, 3)
    result = [value for value, length in zip(values, lengths) for _ in range(length)]
    return *t.inputs((t.kind, values), ("u8", lengths)), t.output(result), t.result(len(result))


@algorithm
def partition(t):
    kind = t.builder.kind(0)
    values = t.builder.draw(kind, t.count, 3)
    after = sorted(values, key=lambda value: value == 0)
    return *t.changed((kind, values, after)), b.IDENTITY, t.result(t.count - values.count(0))


@algorithm
def partition_copy(t):
    values, flags = t.values(), t.flags()
    source, tested = t.inputs((t.kind, values), ("u8", flags))
    return (source, t.output(where(values, flags, 1)), t.output(where(values, flags, 0)),
            stencil(tested), t.result(sum(flags)))


@algorithm
def three_way_partition(t):
    values, flags, others = t.values(), t.flags(), t.flags()
    source, *tested = t.inputs((t.kind, values), ("u8", flags), ("u8", others))
    classes = [0 if flag else 2 - other for flag, other in zip(flags, others)]
    return (source, *(t.output(where(values, classes, each)) for each in range(3)),
            *map(stencil, tested), t.result(classes.count(0)), t.result(classes.count(1)))


@algorithm
def is_sorted_until(t):
    front = t.random.randint(0, t.count)
    values = sorted(t.values(count=front)) + t.values(count=t.count - front)
    index = next((i for i in range(1, t.count) if values[i] < values[i - 1]), t.count)
    return t.input(values), t.less(), t.result(index)


@algorithm
def binary_search(t):
    values, needles = sorted(t.values(count=t.random.randint(0, 9))), t.values()
    found = [int(x in values) for x in needles]
    return t.input(values), t.input(needles), t.output(found, "u8"), t.less()


@algorithm
def find(t):
    values, (wanted,) = t.values(), t.values(count=1)
    return t.input(values), t.value(wanted), t.result([*values, wanted].index(wanted))


@algorithm
def mismatch(t):
    first = t.values()
    same = t.random.randint(0, t.count)
    second = first[:same] + t.values(count=t.count - same)
    index = next((i for i in range(t.count) if first[i] != second[i]), t.count)
    return *t.inputs((t.kind, first), (t.kind, second)), b.EQUAL, t.result(index)


@algorithm
def equal_range(t):
    values, needles = sorted(t.values(count=t.random.randint(0, 30))), t.values()
    return (t.input(values), t.input(needles),
            *(t.output([bound(values, x) for x in needles], t.index_kind())
              for bound in (bisect.bisect_left, bisect.bisect_right)), t.less())


@algorithm
def sort(t):
    values = t.values()
    return *t.changed((t.kind, values, sorted(values, reverse=True))), b.GREATER


@algorithm
def sort_by_key(t):
    kind = t.builder.kind()
    keys, values = t.values(), t.values(kind)
    order = sorted(range(t.count), key=keys.__getitem__)
    return *t.changed((t.kind, keys, sorted(keys)),
                      (kind, values, [values[i] for i in order])), t.less()


@algorithm
def sort_copy(t):
    values = t.values()
    return t.input(values), t.output(sorted(values)), t.less()


@algorithm
def sort_by_key_copy(t):
    kind = t.builder.kind()
    keys, values = t.values(), t.values(kind)
    order = sorted(range(t.count), key=keys.__getitem__)
    return (*t.inputs((t.kind, keys), (kind, values)), t.output(sorted(keys)),
            t.output([values[i] for i in order], t.wider(kind)), t.less())


@algorithm
def argsort(t):
    values = t.values()
    order = sorted(range(t.count), key=values.__getitem__)
    return t.input(values), t.output(order, t.index_kind()), t.less()


@algorithm
def top_k(t):
    values, k = t.values(), t.random.randint(0, t.count)
    return t.input(values), t.output(sorted(values)[:k], exact=True), t.less(), t.result(k)


@algorithm
def top_k_by_key(t):
    kind, k = t.builder.kind(), t.random.randint(0, min(t.count, 50))
    keys, values = t.values(), t.values(kind)
    order = sorted(range(t.count), key=keys.__getitem__)[:k]
    keys_out = t.output([keys[i] for i in order], exact=True)
    return (*t.inputs((t.kind, keys), (kind, values)), keys_out,
            t.result(*(values[i] for i in order), *[None] * (keys_out.count - k), kind=kind),
            t.less(), t.result(k))


@algorithm
def merge_by_key(t):
    kind = t.builder.kind()
    keys = [sorted(t.values(count=count)) for count in (t.count, t.random.randint(0, 30))]
    values = [t.values(kind, len(each)) for each in keys]
    rows = sorted(zip(keys[0] + keys[1], values[0] + values[1]), key=lambda row: row[0])
    first, second = (t.inputs((t.kind, k), (kind, v)) for k, v in zip(keys, values))
    return (first[0], second[0], first[1], second[1], t.output([key for key, _ in rows]),
            t.output([value for _, value in rows], t.wider(kind)), t.less())


@algorithm
def set_union(t):
    first, second = sorted(t.values()), sorted(t.values(count=t.random.randint(0, 30)))
    result = sorted((Counter(first) | Counter(second)).elements())
    return t.input(first), t.input(second), t.output(result), t.less(), t.result(len(result))


@algorithm
def histogram_even(t):
    kind, bins = t.builder.kind(0), t.random.choice([1, 2, 4, 8])
    samples = t.values(kind)
    counts = [sum((x - 1) * bins // 8 == i for x in samples) for i in range(bins)]
    return (t.input(samples, kind), t.output(counts, t.index_kind(), exact=True),
            t.value(1, kind=kind), t.value(9, kind=kind))


@algorithm
def histogram_range(t):
    kind = t.builder.kind(0)
    samples, edges = t.values(kind), sorted(set(t.values(kind, 5)) | {1, 8})
    counts = [sum(low <= x < high for x in samples) for low, high in zip(edges, edges[1:])]
    return t.input(samples, kind), t.value(*edges, kind=kind), t.result(*counts)


@algorithm
def reduce_by_index(t):
    values, (initial,), kind = t.values(), t.values(count=1), t.wider(t.kind)
    indices, bins = t.builder.draw("u8", t.count), t.random.randint(0, 9)
    result = [totals(kind, where(values, indices, i), initial)[-1] for i in range(bins)]
    return (*t.inputs((t.index_kind(), indices), (t.kind, values)),
            t.output(result, kind, exact=True), t.value(initial), t.plus(kind))
