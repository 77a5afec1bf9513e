"""spmv, bfs and their Matrix Market reader, against plain Python and answers worked out by hand."""

import random
from collections import defaultdict, deque
from typing import Sequence

from harness import main
from support import ExampleTest

HEADER = "%%MatrixMarket matrix coordinate "
SMALL = HEADER + "real general\n4 4 5\n3 2 1\n1 1 2\n3 2 3\n1 3 4\n4 4 5\n"


def matrix(kind: str, rows: int, columns: int, entries: Sequence[Sequence[float]]) -> bytes:
    lines = [HEADER + kind, f"{rows} {columns} {len(entries)}"]
    return "\n".join(lines + [" ".join(map(repr, entry)) for entry in entries]).encode()


class Spmv(ExampleTest):
    def product(self, text: bytes) -> list[float]:
        return [float(line) for line in self.output("spmv", "-", stdin=text)]

    def test_every_way_to_save_one_matrix(self) -> None:
        for text in (
            SMALL,
            SMALL.rstrip(),
            SMALL.upper(),
            SMALL.lower(),
            "\ufeff" + SMALL,
            SMALL.replace("\n", "\r\n"),
            SMALL.replace("\n", "\r"),
            SMALL.replace("\n", " \n\n\t"),
            SMALL.replace("\n", "\n% 1 1 1\n"),
            SMALL.replace("\n", "\n%" + "long " * 20000 + "\n"),
            SMALL.replace(" ", " \t "),
            SMALL.replace("real", "integer"),
            SMALL.replace("4 4 5\n", "4 4 5 % a remark\n"),
            SMALL.replace("1 3 4", "01 +3 .4E+1"),
        ):
            with self.subTest(text=text[:200]):
                self.assertEqual(self.product(text.encode()), [6, 0, 4, 5])

    def test_symmetric_from_either_triangle(self) -> None:
        lower = [(1, 1, 2), (3, 1, -5), (3, 2, 7)]
        upper = [(j, i, value) for i, j, value in lower]
        self.assertEqual(self.product(matrix("integer symmetric", 3, 3, lower)), [-3, 7, 2])
        self.assertEqual(self.product(matrix("integer symmetric", 3, 3, upper)), [-3, 7, 2])

    def test_pattern(self) -> None:
        self.assertEqual(self.product(matrix("pattern general", 2, 3, [(1, 3), (1, 1)])), [2, 0])

    def test_empty(self) -> None:
        self.assertEqual(self.product(matrix("real general", 2, 2, [])), [0, 0])
        self.assertEqual(self.product(matrix("real general", 0, 0, [])), [])

    def test_full_precision(self) -> None:
        entries = [(1, 1, 0.1), (1, 1, 0.2), (2, 1, 5e-324)]
        self.assertEqual(self.product(matrix("real general", 2, 1, entries)), [0.1 + 0.2, 5e-324])

    def test_duplicates_empty_rows_and_one_huge_row(self) -> None:
        draw = random.Random(2)
        entries = [(draw.choice([77, draw.randint(1, 30000)]), draw.randint(1, 9000),
                    draw.randint(-1000, 1000) / 8) for _ in range(60000)]
        sums = [0.0] * 30000
        for row, _, value in entries:
            sums[row - 1] += value
        self.assert_lines(self.product(matrix("real general", 30000, 9000, entries)), sums)

    def test_refusals_name_the_line(self) -> None:
        for message, old, new in (
            ("line 1: a Matrix Market file starts", SMALL, ""),
            ("line 1: a Matrix Market file starts", "%%MatrixMarket", "%"),
            ("line 1: the object is 'vector'", "matrix", "vector"),
            ("line 1: the format is 'array'", "coordinate", "array"),
            ("line 1: the field is 'complex'", "real", "complex"),
            ("line 1: the symmetry is 'hermitian'", "general", "hermitian"),
            ("line 1: the symmetry is 'skew-symmetric'", "general", "skew-symmetric"),
            ("line 1: the symmetry is missing", " general", ""),
            ("line 1: the file ends before", SMALL, HEADER + "real general\n"),
            ("line 2: the number of rows is '-4'", "general\n4", "general\n-4"),
            ("line 2: the number of rows is '4294967300'", "general\n4", "general\n4294967300"),
            ("line 1: the header holds byte 0xc2", "Market ", "Market\xa0"),
            ("line 2: the number of rows holds byte 0x1b", "general\n", "general\n\x1b[32m% colour\x1b[0m\n"),
            ("line 2: a symmetric matrix must be square", "general\n4", "symmetric\n5"),
            ("line 3: '1' is one word too many", "real", "pattern"),
            ("line 4: the row is '0'", "1 1 2", "0 1 2"),
            ("line 4: the row is '5'", "1 1 2", "5 1 2"),
            ("line 4: the row is '1.5'", "1 1 2", "1.5 1 2"),
            ("line 4: the column is '18446744073709551617'", "1 1 2", "1 18446744073709551617 2"),
            ("line 4: the value is missing", "1 1 2", "1 1"),
            ("line 4: the value is '2,5'", "1 1 2", "1 1 2,5"),
            ("line 4: the value is '1e999'", "1 1 2", "1 1 1e999"),
            ("line 4: '9' is one word too many", "1 1 2", "1 1 2 9"),
            ("line 6: the row is 'x'", "1 1 2", "%\r\n\r\nx 1 2"),
            ("line 3: the value is '1.5'", "real general\n4 4 5\n3 2 1",
             "integer general\n4 4 5\n3 2 1.5"),
            ("line 6: a symmetric file holds one triangle", "general", "symmetric"),
            ("line 7: the file ends after 5 of its 2000000000", "5\n3", "2000000000\n3"),
            ("line 7: there are more entries than the 4", "5\n3", "4\n3"),
        ):
            with self.subTest(message):
                self.assert_refused(message, "spmv", "-", stdin=SMALL.replace(old, new).encode())


class Bfs(ExampleTest):
    def distances(self, text: bytes, source: int) -> list[int]:
        return [int(line) for line in self.output("bfs", "-", source, stdin=text)]

    def test_edges_have_a_direction(self) -> None:
        edges = [(1, 2), (1, 3), (2, 4), (3, 4), (4, 5)]
        graph = matrix("pattern general", 6, 6, edges)
        self.assertEqual(self.distances(graph, 1), [0, 1, 1, 2, 3, -1])
        self.assertEqual(self.distances(graph, 5), [-1, -1, -1, -1, 0, -1])
        both_ways = matrix("pattern symmetric", 6, 6, edges)
        self.assertEqual(self.distances(both_ways, 5), [3, 2, 2, 1, 0, -1])

    def test_a_zero_entry_is_an_edge(self) -> None:
        graph = matrix("real general", 2, 2, [(1, 1, 3), (1, 2, 1), (1, 2, -1)])
        self.assertEqual(self.distances(graph, 1), [0, 1])

    def test_no_edges(self) -> None:
        self.assertEqual(self.distances(matrix("pattern general", 2, 2, []), 2), [-1, 0])

    def test_long_path(self) -> None:
        graph = matrix("pattern general", 200, 200, [(i, i + 1) for i in range(1, 200)])
        self.assertEqual(self.distances(graph, 1), list(range(200)))

    def test_random_graph_with_a_hub(self) -> None:
        draw, n = random.Random(3), 30000
        edges = [(draw.randint(1, n), draw.randint(1, n)) for _ in range(45000)]
        edges += [(1, 9)] + [(9, draw.randint(1, n)) for _ in range(8000)]
        targets = defaultdict(list)
        for origin, target in edges:
            targets[origin].append(target)
        known, waiting = {1: 0}, deque([1])
        while waiting:
            vertex = waiting.popleft()
            for target in targets[vertex]:
                if target not in known:
                    known[target] = known[vertex] + 1
                    waiting.append(target)
        self.assert_lines(self.distances(matrix("pattern general", n, n, edges), 1),
                          [known.get(vertex, -1) for vertex in range(1, n + 1)])

    def test_refusals(self) -> None:
        for source in (0, 5, "x"):
            self.assert_refused("SOURCE must be a whole number from 1 to 4", "bfs", "-", source,
                                stdin=SMALL.encode())
        self.assert_refused("square", "bfs", "-", 1, stdin=matrix("real general", 2, 3, []))


main()
