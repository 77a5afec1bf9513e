"""Copies between two random views of one array, which must be refused just if they overlap."""

import binding as b

ROW = ("i32", "i32", "i32")
ROWS = 40


def leaf(random, array):
    """A view of numbers, and which of the array's each of its elements is."""
    rows = b.host(ROW, array)
    if random.random() < 0.5:
        return b.view("range_reinterpret", b.impel_type("i32"), rows), range(3 * ROWS), "numbers"
    at = random.randrange(3)
    return b.view("column", rows, at), range(at, 3 * ROWS, 3), f"column {at}"


def wrapped(random, array, made, depth):
    view, places, text = made
    for _ in range(depth):
        way = random.choice(["slice", "slice", "strided", "reversed", "zip"])
        if way == "slice":
            begin = random.randint(0, len(places) // 2)
            count = random.randint(1, len(places) - begin)
            view, places = b.view(way, view, begin, count), places[begin:begin + count]
        elif way == "strided":
            stride = random.randint(2, 7)
            view, places = b.view(way, view, stride), places[::stride]
        elif way == "reversed":
            view, places = b.view(way, view), places[::-1]
        else:
            # A view between the zip and its column keeps the zip from being dropped.
            numbers = b.view("range_reinterpret", b.impel_type("i32"), b.host(ROW, array))
            both = b.zip_of([b.view("slice", numbers, 0, len(places)), view])
            view, places = b.view("column", b.view("reversed", both), 1), places[::-1]
        text += f", {way}"
    return view, places, f"{text}: {places}"


def check_overlap(random):
    """Returns what is wrong, or None."""
    array = b.pack(ROW, [(3 * i, 3 * i + 1, 3 * i + 2) for i in range(ROWS)])
    views = [wrapped(random, array, leaf(random, array), random.randint(0, 4)) for _ in range(2)]
    (source, read, read_text), (target, written, written_text) = sorted(
        views, key=lambda made: len(made[1]))
    written = written[:len(read)]
    allowed = read == written or not set(read) & set(written)

    expected = list(range(3 * ROWS))
    for to, value in zip(written, read) if allowed else []:
        expected[to] = value
    status = b.call("copy", None, source, target)
    held = [number for row in array for number in b.unpack(ROW, row)]
    if status == (b.OK if allowed else b.ERROR_OVERLAP) and held == expected:
        return None
    return f"status {status}\n    from {read_text}\n    to {written_text}"
