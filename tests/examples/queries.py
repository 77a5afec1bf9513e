"""group_by against SQLite, and the examples of policies and devices against plain Python."""

import re
import sqlite3

from harness import main
from support import BACKEND, ExampleTest, scramble

QUERY = """SELECT shop, month, count(*), sum(amount), min(amount), max(amount) FROM sales
           WHERE amount >= 100 GROUP BY shop, month
           ORDER BY count(*) DESC, sum(amount) ASC, shop, month LIMIT 5"""


class Queries(ExampleTest):
    def test_group_by(self) -> None:
        for n in (0, 3, 200, 100000):
            with self.subTest(rows=n), sqlite3.connect(":memory:") as database:
                database.execute("CREATE TABLE sales (shop, month, amount)")
                database.executemany("INSERT INTO sales VALUES (?, ?, ?)", (
                    (scramble(i) % 1000, scramble(n + i) % 12, scramble(2 * n + i) % 500)
                    for i in range(n)))
                rows = ["\t".join(map(str, row)) for row in database.execute(QUERY)]
                self.assertEqual(self.output("group_by", n)[1:], rows)

    def test_nosync(self) -> None:
        bits = [scramble(i) for i in range(2**21)]
        answer = f"{len({x % 2**21 for x in bits})} distinct keys, host sum {sum(bits)}"
        lines = self.output("nosync")
        self.assertEqual(lines[0::2], [f"par: {answer}", f"par_nosync: {answer}"])
        self.assertIn("waited 0 times", lines[3])

    def test_framework(self) -> None:
        lines = self.output("framework")
        self.assertEqual(len(lines), 2)
        for i, line in enumerate(lines):
            median = sorted(scramble(i * 100000 + j) for j in range(100000))[50000]
            self.assertRegex(line, re.compile(
                rf"stream {i}: median {median}; ([1-9]\d*) loans, \1 returned"))

    def test_graph(self) -> None:
        expected = []
        for i in range(4):
            readings = {scramble(i * 2**16 + j) % 100000 for j in range(2**16)}
            low = sum(reading < 30000 * i for reading in readings)
            expected.append(f"batch {i}: {low} distinct readings below {30000 * i}")
        self.assertEqual(self.output("graph"), expected)

    def test_two_devices(self) -> None:
        keys = sorted(scramble(i) for i in range(2**21))
        expected = ["least {}, quartiles {} {} {}".format(*keys[::2**19])]
        self.assertEqual(self.output("two_devices"), expected)
        self.assertEqual(self.output("two_devices", "cpu", BACKEND), expected)


main()
