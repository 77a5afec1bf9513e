"""As calls.py, for the algorithms on segments and on the columns of a matrix."""

import binding as b
from calls import algorithm, totals


def segments(t):
    """The `offsets` of a call, given in any of the three ways, and each segment's bounds."""
    offsets = sorted(t.random.randint(0, t.count) for _ in range(t.random.randint(1, 6)))
    way = t.random.randrange(3)
    if way == 0:
        return t.input(offsets, t.index_kind()), list(zip(offsets, offsets[1:]))
    if way == 1:
        length = t.random.randint(0, t.count)
        count = t.random.randint(0, min(t.count // length if length else 3, 300))
        t.texts.append(f"rows({count}, {length})")
        return b.view("rows", count, length), [(i * length, (i + 1) * length) for i in range(count)]
    bounds = [(begin, t.random.randint(begin, end)) for begin, end in zip(offsets, offsets[1:])]
    t.random.shuffle(bounds)
    columns = ((t.index_kind(), [each[side] for each in bounds]) for side in (0, 1))
    return b.zip_of(t.inputs(*columns)), bounds


def orders(keys, bounds):
    """For each segment, the indices of its keys in sorted order."""
    return [sorted(range(begin, end), key=keys.__getitem__) for begin, end in bounds]


def placed(count, bounds, results):
    """Each segment's results where the segment is, and None elsewhere."""
    result = [None] * count
    for (begin, end), each in zip(bounds, results):
        result[begin:end] = each
    return result


def sorted_by(keys, bounds, column):
    return placed(len(keys), bounds, ([column[i] for i in each] for each in orders(keys, bounds)))


def fronts(keys, bounds, k, column):
    return [x for each in orders(keys, bounds) for x in ([column[i] for i in each] + [None] * k)[:k]]


@algorithm
def segmented_reduce(t):
    values, (initial,), kind = t.values(), t.values(count=1), t.wider(t.kind)
    offsets, bounds = segments(t)
    result = [totals(kind, values[begin:end], initial)[-1] for begin, end in bounds]
    return t.input(values), offsets, t.output(result, kind), t.value(initial), t.plus(kind)


def segmented_extreme(t, pick):
    values = t.values()
    offsets, bounds = segments(t)
    parts = [values[begin:end] for begin, end in bounds]
    result = [each.index(pick(each)) if each else 0 for each in parts]
    return t.input(values), offsets, t.output(result, t.index_kind()), t.less()


@algorithm
def segmented_min_element(t):
    return segmented_extreme(t, min)


@algorithm
def segmented_max_element(t):
    return segmented_extreme(t, max)


@algorithm
def segmented_inclusive_scan(t):
    values, kind = t.values(), t.wider(t.kind)
    offsets, bounds = segments(t)
    result = placed(t.count, bounds, (totals(kind, values[begin:end]) for begin, end in bounds))
    return t.input(values), offsets, t.output(result, kind), t.plus(kind)


@algorithm
def segmented_exclusive_scan(t):
    values = t.values()
    both, becomes = t.mutable(values)
    initial, initial_range = t.value_from(both, values)
    offsets, bounds = segments(t)
    result = placed(t.count, bounds,
                    (totals(t.kind, values[begin:end], initial)[:-1] for begin, end in bounds))
    return both, offsets, becomes(result), initial_range, t.plus(t.kind)


@algorithm
def segmented_sort_by_key(t):
    kind = t.builder.kind()
    keys, values = t.values(), t.values(kind)
    offsets, bounds = segments(t)
    return (*t.changed((t.kind, keys, sorted_by(keys, bounds, keys)),
                       (kind, values, sorted_by(keys, bounds, values))), offsets, t.less())


@algorithm
def segmented_sort_copy(t):
    keys = t.values()
    offsets, bounds = segments(t)
    return t.input(keys), offsets, t.output(sorted_by(keys, bounds, keys)), t.less()


@algorithm
def segmented_sort_by_key_copy(t):
    kind = t.builder.kind()
    keys, values = t.values(), t.values(kind)
    offsets, bounds = segments(t)
    return (*t.inputs((t.kind, keys), (kind, values)), offsets,
            t.output(sorted_by(keys, bounds, keys)),
            t.output(sorted_by(keys, bounds, values), t.wider(kind)), t.less())


@algorithm
def segmented_argsort(t):
    keys = t.values()
    offsets, bounds = segments(t)
    within = ([i - begin for i in each] for (begin, _), each in zip(bounds, orders(keys, bounds)))
    return (t.input(keys), offsets, t.output(placed(t.count, bounds, within), t.index_kind()),
            t.less())


@algorithm
def segmented_top_k(t):
    keys, k = t.values(), t.random.randint(0, 9)
    offsets, bounds = segments(t)
    return t.input(keys), offsets, k, t.output(fronts(keys, bounds, k, keys)), t.less()


@algorithm
def segmented_top_k_by_key(t):
    kind, k = t.builder.kind(), t.random.randint(0, 9)
    keys, values = t.values(), t.values(kind)
    offsets, bounds = segments(t)
    return (*t.inputs((t.kind, keys), (kind, values)), offsets, k,
            t.output(fronts(keys, bounds, k, keys)),
            t.output(fronts(keys, bounds, k, values), t.wider(kind)), t.less())


def matrix(t, access):
    """Its values, its number of columns, and its nest, whose capacity is whole rows too."""
    columns = t.random.randint(1, 7)
    values = t.values(count=t.count - t.count % columns)
    counted = t.random.random() < 0.4
    capacity = len(values) + counted * columns * t.random.randint(0, 2)
    return values, columns, t.nest(t.kind, list(values), capacity, counted, access)


def down_columns(values, columns, scan):
    result = list(values)
    for column in range(columns):
        result[column::columns] = scan(values[column::columns])
    return result


@algorithm
def reduce_columns(t):
    (values, columns, made), (initial,), kind = matrix(t, "r"), t.values(count=1), t.wider(t.kind)
    result = [totals(kind, values[column::columns], initial)[-1] for column in range(columns)]
    return made.range, columns, t.output(result, kind), t.value(initial), t.plus(kind)


@algorithm
def inclusive_scan_columns(t):
    (values, columns, made), kind = matrix(t, "r"), t.wider(t.kind)
    result = down_columns(values, columns, lambda each: totals(kind, each))
    return made.range, columns, t.output(result, kind), t.plus(kind)


@algorithm
def exclusive_scan_columns(t):
    values, columns, made = matrix(t, "rw")
    initial, initial_range = t.value_from(made.range, values)
    result = down_columns(values, columns, lambda each: totals(t.kind, each, initial)[:-1])
    return made.range, columns, t.expect(made, t.kind, result), initial_range, t.plus(t.kind)
