"""The program that mixes Impel with the CUDA runtime, against plain Python."""

from harness import main
from support import ExampleTest


class CudaRuntime(ExampleTest):
    def test_median_of_the_high_readings(self) -> None:
        readings = (i * 2654435761 % 2**32 % 1000003 for i in range(2**20))
        high = sorted(reading for reading in readings if reading > 900000)
        self.assertEqual(self.output("cuda_runtime"),
                         [f"{len(high)} high readings, with median {high[len(high) // 2]}"])


main()
