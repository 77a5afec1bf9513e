"""mpi_sort on one to four ranks of this machine, against Python's own sort."""

import os

from harness import main
from support import EXAMPLES, ExampleTest, scramble

KEYS_PER_RANK = 20011


class MpiSort(ExampleTest):
    def test_sorted(self) -> None:
        for ranks, skew in ((1, 0), (2, 0), (3, 1), (4, 20), (4, 32)):
            with self.subTest(ranks=ranks, skew=skew):
                keys = sorted(scramble(i) >> (scramble(~i) % 32 + skew if skew else 0)
                              for i in range(ranks * KEYS_PER_RANK))
                checksum = sum(place * key for place, key in enumerate(keys, start=1)) % 2**64
                [line] = self.output(os.environ["MPIRUN"], "-n", ranks, EXAMPLES / "mpi_sort",
                                     KEYS_PER_RANK, skew)
                self.assertEqual(line, f"{ranks} ranks, checksum {checksum}")


main()
