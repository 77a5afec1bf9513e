"""Builds a random nest of views that holds given values, and knows where its writes must land."""

import ctypes as c
import math
from collections import namedtuple

import binding as b

# `writers[i]` does to the expected memory what writing element i must do.
Nest = namedtuple("Nest", "range text writers")

# `values` is as long as the range, which is less than `capacity` only if it is `counted`.
Wish = namedtuple("Wish", "kind values capacity counted access depth")

INDEX_KINDS = ["i32", "u32", "i64", "u64"]


def convert(kind, value):
    """As impel_cast does."""
    if kind not in b.NUMBERS:
        return tuple(map(convert, kind, value))
    if kind[0] != "f" and isinstance(value, float):
        bits = int(kind[1:]) - (kind[0] == "i")
        value = min(max(int(value), -(1 << bits) if kind[0] == "i" else 0), (1 << bits) - 1)
    return b.c_type(kind)(value).value


def negate(kind, value):
    return convert(kind, -value) if kind in b.NUMBERS else tuple(map(negate, kind, value))


def replaced(row, path, value):
    if not path:
        return value
    return (*row[:path[0]], replaced(row[path[0]], path[1:], value), *row[path[0] + 1:])


class Memory:
    """A host array or a buffer, and what it should hold in the end."""

    def __init__(self, kind, values, on_host, writable):
        self.kind, self.expected, self.writable = kind, values, writable
        self.array = b.pack(kind, values)
        self.buffer = None if on_host else b.view("alloc_copy", None, b.host(kind, self.array))
        self.range = b.host(kind, self.array) if on_host else self.buffer

    def writer(self, i):
        def write(value, path=()):
            self.expected[i] = replaced(self.expected[i], path, value)
        return write

    def finish(self):
        """Frees it, and returns what it held."""
        if self.buffer:
            b.require("copy", None, self.buffer, b.host(self.kind, self.array))
            b.require("range_free", None, c.byref(self.buffer), 1)
        return [b.unpack(self.kind, each) for each in self.array]


class Builder:
    def __init__(self, random):
        self.random = random
        self.may_spoil, self.is_spoiled = random.random() < 0.2, False
        self.memories = []
        self.counts = []  # the kinds and nests of those that a call may write its own over

    def spoils(self):
        """Whether to put a fault here. A call has at most one."""
        spoils = self.may_spoil and not self.is_spoiled and self.random.random() < 0.3
        self.is_spoiled |= spoils
        return spoils

    def past(self, kind, bound):
        return convert(kind, self.random.choice([bound, bound + 1000000, -1]))

    def kind(self, depth=2):
        if depth == 0 or self.random.random() < 0.7:
            return self.random.choice(list(b.NUMBERS))
        return tuple(self.kind(depth - 1) for _ in range(self.random.randint(1, 3)))

    def draw(self, kind, count, below=10):
        if kind in b.NUMBERS:
            return self.random.choices([convert(kind, x) for x in range(below)], k=count)
        return list(zip(*(self.draw(each, count, min(below, 3)) for each in kind)))

    def padded(self, kind, values, count):
        return values + self.draw(kind, count - len(values))

    def build(self, wish):
        is_number = wish.kind in b.NUMBERS
        ways = [self.first] * wish.counted
        if wish.depth > 0:
            ways += [self.slice, self.strided, self.reversed, self.permuted, self.column]
            ways += [self.transposed] + [self.repeated, self.tiled] * (wish.access == "r")
            ways += [self.cast] if is_number else [self.zip] * 3
            ways += [self.negated, *[self.shifted] * is_number] * (wish.access != "rw")
        if not wish.counted:
            ways += [self.leaf] * 2
        return self.random.choice(ways)(wish._replace(depth=max(wish.depth - 1, 0)))

    def leaf(self, wish):
        kind, values = wish.kind, wish.values
        if wish.access == "w" and self.random.random() < 0.05:
            return Nest(b.view("slice", b.view("discard"), 0, len(values)), "discard",
                        [lambda value: None] * len(values))
        if wish.access == "r" and len(set(values)) == 1 and self.random.random() < 0.3:
            made = b.view("range_constant", b.impel_type(kind), b.pack(kind, values), len(values))
            return Nest(made, f"constant {b.name_of(kind)}", [None] * len(values))
        front = self.random.choice([1, 16])
        memory = Memory(kind, self.draw(kind, front) + values + self.draw(kind, 2),
                        self.random.random() < 0.3,
                        range(front, front + len(values) * (wish.access != "r")))
        self.memories.append(memory)
        return Nest(b.view("slice", memory.range, front, len(values)),
                    f"{'buffer' if memory.buffer else 'host'} {b.name_of(kind)}[{len(values)}]",
                    [memory.writer(front + i) for i in range(len(values))])

    def first(self, wish):
        counted = wish.depth > 0 and self.random.random() < 0.3
        length = self.random.randint(len(wish.values), wish.capacity) if counted else wish.capacity
        inner = self.build(wish._replace(values=self.padded(wish.kind, wish.values, length),
                                         counted=counted))
        kind, access = self.random.choice(INDEX_KINDS), self.random.choice(["r", "rw"])
        value = self.past(kind, length + 1) if self.spoils() else len(wish.values)
        count = self.build(Wish(kind, [value], 1, False, access, wish.depth // 2))
        self.counts += [(kind, count)] * (access == "rw")
        return Nest(b.view("first", inner.range, count.range),
                    f"first({inner.text}, {count.text} = {value})",
                    inner.writers[:len(wish.values)])

    def spread(self, wish, places, length, capacity, counted):
        """A range of `length` that has the values at `places`, and the writers of those."""
        values = self.draw(wish.kind, length)
        for place, value in zip(places, wish.values):
            values[place] = value
        inner = self.build(wish._replace(values=values, capacity=capacity, counted=counted))
        return inner._replace(writers=[inner.writers[place] for place in places])

    def slice(self, wish):
        begin, count = self.random.randint(0, 5), len(wish.values)
        capacity = begin + wish.capacity + self.random.randint(0, 5)
        least = begin + count if count else 0
        length = self.random.randint(least, capacity if count == wish.capacity else begin + count)
        inner = self.spread(wish, range(begin, begin + count), length if wish.counted else capacity,
                            capacity, wish.counted)
        return Nest(b.view("slice", inner.range, begin, wish.capacity),
                    f"slice({inner.text}, {begin}, {wish.capacity})", inner.writers)

    def strided(self, wish):
        stride, count = self.random.randint(2, 3), len(wish.values)
        capacity = max(wish.capacity * stride - self.random.randrange(stride), 0)
        length = min(max(count * stride - self.random.randrange(stride), 0), capacity)
        inner = self.spread(wish, range(0, count * stride, stride),
                            length if wish.counted else capacity, capacity, wish.counted)
        return Nest(b.view("strided", inner.range, stride), f"strided({inner.text}, {stride})",
                    inner.writers)

    def reversed(self, wish):
        inner = self.build(wish._replace(values=wish.values[::-1]))
        return Nest(b.view("reversed", inner.range), f"reversed({inner.text})", inner.writers[::-1])

    def transposed(self, wish):
        count, common = len(wish.values), math.gcd(len(wish.values), wish.capacity)
        columns = self.random.choice([each for each in range(1, 9) if common % each == 0])
        rows = count // columns
        places = [i % rows * columns + i // rows for i in range(count)]
        inner = self.spread(wish, places, count, wish.capacity, wish.counted)
        return Nest(b.view("transposed", inner.range, columns),
                    f"transposed({inner.text}, {columns})", inner.writers)

    def repeated(self, wish):
        times, inner = self.random.randint(1, 4), self.build(wish)
        return Nest(b.view("strided", b.view("repeated", inner.range, times), times),
                    f"strided(repeated({inner.text}, {times}), {times})", inner.writers)

    def tiled(self, wish):
        times, inner = self.random.randint(1, 4), self.build(wish)
        last = (times - 1) * len(wish.values)
        return Nest(b.view("slice", b.view("tiled", inner.range, times), last, wish.capacity),
                    f"slice(tiled({inner.text}, {times}), {last}, {wish.capacity})", inner.writers)

    def permuted(self, wish):
        length = len(wish.values) + self.random.randint(0, 3)
        places = self.random.sample(range(length), len(wish.values))
        counted = self.random.random() < 0.2
        inner = self.spread(wish, places, length, length + 2 * counted, counted)
        kind = self.random.choice(INDEX_KINDS)
        if places and self.spoils():
            places[self.random.randrange(len(places))] = self.past(kind, length)
        indices = self.build(wish._replace(kind=kind, values=places, access="r",
                                           depth=wish.depth // 2))
        return Nest(b.view("permuted", inner.range, indices.range),
                    f"permuted({inner.text}, {indices.text})", inner.writers)

    def column(self, wish):
        kinds = [self.kind(0) for _ in range(self.random.randint(0, 2))]
        columns = [self.draw(kind, len(wish.values)) for kind in kinds]
        at = self.random.randint(0, len(kinds))
        kinds.insert(at, wish.kind)
        columns.insert(at, wish.values)
        inner = self.build(wish._replace(kind=tuple(kinds), values=list(zip(*columns)),
                                         access="r" if wish.access == "r" else "rw"))
        return Nest(b.view("column", inner.range, at), f"column({inner.text}, {at})",
                    [lambda value, path=(), write=write: write(value, (at, *path))
                     for write in inner.writers])

    def zip(self, wish):
        sure = self.random.randrange(len(wish.kind))
        columns = []
        for at, kind in enumerate(wish.kind):
            counted = wish.counted and (at == sure or self.random.random() < 0.5)
            values = [row[at] for row in wish.values]
            values = values if counted else self.padded(kind, values, wish.capacity)
            columns.append(self.build(wish._replace(kind=kind, values=values, counted=counted)))

        def writer(i):
            def write(value, path=()):
                if path:
                    columns[path[0]].writers[i](value, *([path[1:]] if path[1:] else []))
                else:
                    for column, part in zip(columns, value):
                        column.writers[i](part)
            return write
        return Nest(b.zip_of([column.range for column in columns]),
                    f"zip({', '.join(column.text for column in columns)})",
                    [writer(i) for i in range(len(wish.values))])

    def cast(self, wish):
        kind = self.kind(0)
        if any(convert(wish.kind, convert(kind, value)) != value for value in set(wish.values)):
            kind = wish.kind
        inner = self.build(wish._replace(kind=kind, values=[convert(kind, x) for x in wish.values]))
        return Nest(b.view("range_cast", b.impel_type(wish.kind), inner.range),
                    f"cast({wish.kind}, {inner.text})",
                    [lambda value, write=write: write(convert(kind, value))
                     for write in inner.writers])

    def negated(self, wish):
        name = "map" if wish.access == "r" else "map_into"
        inner = self.build(wish._replace(values=[negate(wish.kind, x) for x in wish.values]))
        # A discard has no type, and would leave NEGATE with a bool.
        target = inner.range
        if not target.type and wish.kind in b.NUMBERS:
            target = b.view("range_cast", b.impel_type(wish.kind), target)
        return Nest(b.view(name, b.NEGATE, target), f"{name}(NEGATE, {inner.text})",
                    [lambda value, write=write: write(negate(wish.kind, value))
                     for write in inner.writers])

    def shifted(self, wish):
        name, by = "map" if wish.access == "r" else "map_into", self.random.randint(1, 3)
        values = [convert(wish.kind, x - by) for x in wish.values]
        if any(convert(wish.kind, x + by) != value for x, value in zip(values, wish.values)):
            return self.build(wish)
        inner = self.build(wish._replace(values=values))
        return Nest(b.view(name, b.operator("a + k", wish.kind, None, by), inner.range),
                    f"{name}(a + {by}, {inner.text})",
                    [lambda value, write=write: write(convert(wish.kind, value + by))
                     for write in inner.writers])
