"""mpi_sort on one to four ranks of this machine, against Python's own sort."""

import os
import re

from harness import main
from support import EXAMPLES, ExampleTest, scramble

KEYS_PER_RANK = 20011

# Open MPI's settings for a container with few cores. Ranks talk through shared memory alone.
os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
                  OMPI_MCA_rmaps_base_oversubscribe="1", OMPI_MCA_btl="self,vader",
                  OMPI_MCA_btl_vader_single_copy_mechanism="none", OMPI_MCA_pml="ob1")


class MpiSort(ExampleTest):
    def test_sorted_and_balanced(self) -> None:
        for ranks, skew in ((1, 0), (2, 0), (3, 0), (4, 0), (3, 1), (4, 20), (4, 32)):
            with self.subTest(ranks=ranks, skew=skew):
                keys = sorted(scramble(i) >> (scramble(~i) % 32 + skew if skew else 0)
                              for i in range(ranks * KEYS_PER_RANK))
                checksum = sum(place * key for place, key in enumerate(keys, start=1)) % 2**64
                [line] = self.output(os.environ["MPIRUN"], "-n", ranks, EXAMPLES / "mpi_sort",
                                     KEYS_PER_RANK, skew)
                found_ranks, largest, found_checksum = map(int, re.findall(r"\d+", line))
                self.assertEqual((found_ranks, found_checksum), (ranks, checksum))
                self.assertLess(largest, 1.1 * KEYS_PER_RANK)


main()
