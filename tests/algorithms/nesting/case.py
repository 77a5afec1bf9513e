"""One random call: makes its arguments as nests of views, and expects what is written to them."""

import ctypes as c

import binding as b
from nest import INDEX_KINDS, Builder, Wish, convert

WIDER = {"i8": ["i16", "f32"], "u8": ["i16", "u64"], "i16": ["i64"], "u16": ["i32"],
         "i32": ["i64", "f64"], "u32": ["u64"], "f32": ["f64"]}


class Case:
    def __init__(self, random):
        self.random = random
        self.builder = Builder(random)
        self.texts = []
        self.kind = self.builder.kind()
        self.count = random.randint(0, random.choices([3, 40, 3000, 70000], [100, 300, 10, 1])[0])

    def values(self, kind=None, count=None):
        return self.builder.draw(kind or self.kind, self.count if count is None else count)

    def flags(self):
        return self.builder.draw("u8", self.count, 2)

    def wider(self, kind):
        return self.random.choice([kind, *WIDER.get(kind, [])])

    def nest(self, kind, values, capacity, counted, access):
        values = values if counted else self.builder.padded(kind, values, capacity)
        made = self.builder.build(
            Wish(kind, values, capacity, counted, access, self.random.choice([0, 1, 2, 3, 4])))
        self.texts.append(made.text)
        return made

    def together(self, columns, access):
        """Ranges of one length, which at least one of them may have on the device."""
        counted = self.random.random() < 0.4
        capacity = len(columns[0][1]) + counted * self.random.choice([0, 1, 7])
        sure = self.random.randrange(len(columns))
        return [self.nest(kind, list(values), capacity,
                          counted and (at == sure or self.random.random() < 0.5), access)
                for at, (kind, values) in enumerate(columns)]

    def inputs(self, *columns):
        """Each column is a kind and its values."""
        return [made.range for made in self.together(columns, "r")]

    def input(self, values, kind=None):
        return self.inputs((kind or self.kind, values))[0]

    def changed(self, *columns):
        """Each column is a kind, its values before, and those that the call writes."""
        nests = self.together([column[:2] for column in columns], "rw")
        return [self.expect(made, kind, after) for made, (kind, _, after) in zip(nests, columns)]

    def mutable(self, values):
        """A range, and a function that says what the call writes to it."""
        (made,) = self.together([(self.kind, values)], "rw")
        return made.range, lambda after: self.expect(made, self.kind, after)

    def output(self, values, kind=None, exact=False):
        """`values` has None for an element that is left alone."""
        kind = kind or self.wider(self.kind)
        counted = self.random.random() < 0.15
        capacity = len(values) + (0 if exact and not counted else self.random.choice([0, 0, 3]))
        return self.expect(self.nest(kind, self.values(kind, len(values)), capacity, counted, "w"),
                           kind, values)

    def value(self, *values, kind=None):
        """An input whose length the host knows, as `result` is such an output."""
        return self.nest(kind or self.kind, list(values), len(values), False, "r").range

    def value_from(self, source, values):
        """A value, and a range for it that may lie in `source`, which holds `values`."""
        if not values or self.random.random() < 0.5:
            (value,) = self.values(count=1)
            return value, self.value(value)
        at = self.random.randrange(len(values))
        self.texts.append(f"its element {at}")
        return values[at], b.view("permuted", source, self.value(at, kind="u32"))

    def result(self, *values, kind=None):
        if not kind and len(values) == 1 and self.builder.counts and self.random.random() < 0.5:
            kind, made = self.builder.counts.pop(self.random.randrange(len(self.builder.counts)))
            self.texts.append(f"the count {made.text}")
            return self.expect(made, kind, values)
        kind, count = kind or self.index_kind(), len(values)
        made = self.nest(kind, self.values(kind, count), count, False, "w")
        return self.expect(made, kind, values)

    def less(self):
        """One of the ways to say IMPEL_LESS for the values that are drawn."""
        by = b.function("by", b.Op)
        ways = [lambda: b.LESS, lambda: by(b.IDENTITY, b.LESS)]
        if self.kind in b.NUMBERS:
            ways += [lambda: b.operator("a < b", self.kind, "bool"),
                     lambda: by(b.operator("k - a", self.kind, None, 9), b.GREATER)]
        if self.kind in b.NUMBERS and self.kind[0] == "u":
            ways += [lambda: b.function("by_bits", b.Op)(0, 4, b.LESS)]
        if self.kind not in b.NUMBERS:
            each = (b.Op * len(self.kind))(*[b.LESS] * len(self.kind))
            ways += [lambda: b.function("op_by_columns", b.Op)(each, len(each))]
        way = self.random.randrange(len(ways))
        self.texts.append(f"order {way}")
        return ways[way]()

    def plus(self, kind):
        is_given = kind in b.NUMBERS and self.random.random() < 0.4
        self.texts.append("a + b" if is_given else "PLUS")
        return b.operator("a + b", kind) if is_given else b.PLUS

    def index_kind(self):
        return self.random.choice(INDEX_KINDS)

    @staticmethod
    def expect(made, kind, values):
        for write, value in zip(made.writers, values):
            if value is not None:
                write(convert(kind, value))
        return made.range

    def run(self, name, arguments):
        """Returns the call's status, and what is wrong or None."""
        policy = b.Policy(self.random.random() < 0.3, self.random.random() < 0.2)
        status = (b.call_in_graph(name, policy, *arguments) if self.random.random() < 0.2 else
                  b.call(name, c.byref(policy), *arguments)) or b.call("stream_sync", None)
        # A spoiled count or index need not be used. If it is, outputs may hold anything.
        is_fault = status == b.ERROR_FAULT and self.builder.is_spoiled
        wrong = None if status == b.OK or is_fault else b.error()
        for memory in self.builder.memories:
            for at, (held, expected) in enumerate(zip(memory.finish(), memory.expected)):
                if held != expected and not wrong and not (is_fault and at in memory.writable):
                    wrong = (f"an array of {len(memory.expected)} {b.name_of(memory.kind)} has "
                             f"{held} at {at}, not {expected}")
        return status, wrong
