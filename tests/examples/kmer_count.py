"""kmer_count against jellyfish, a plain Python counter, and answers worked out by hand."""

import gzip
import os
import random
import re
import shutil
import subprocess
import tempfile
import unittest
from collections import Counter
from pathlib import Path
from unittest import mock

from harness import main
from support import BACKEND, ExampleTest, start

LAMBDA = Path("/usr/share/doc/bowtie2/examples/reference/lambda_virus.fa.gz")
MARK = b"\xef\xbb\xbf"


def reference(records: list[str], k: int) -> list[str]:
    complement = str.maketrans("ACGT", "TGCA")
    counts: Counter[str] = Counter()
    for record in records:
        for run in re.findall("[ACGT]+", record.upper()):
            windows = (run[i:i + k] for i in range(len(run) - k + 1))
            counts.update(min(w, w.translate(complement)[::-1]) for w in windows)
    return [f"{kmer}\t{count}" for kmer, count in sorted(counts.items())]


class KmerCount(ExampleTest):
    def count(self, k: int, fasta: bytes) -> list[str]:
        return self.output("kmer_count", k, "-", stdin=fasta)

    @unittest.skipUnless(shutil.which("jellyfish") and LAMBDA.exists(),
                         "jellyfish or the lambda phage genome is not installed")
    def test_lambda_phage_matches_jellyfish(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            genome, table = Path(folder, "lambda.fa"), Path(folder, "table.jf")
            genome.write_bytes(gzip.decompress(LAMBDA.read_bytes()))
            for k in (1, 2, 7, 16, 21, 31, 32):
                with self.subTest(k=k):
                    subprocess.run(["jellyfish", "count", "-C", "-m", str(k), "-s", "100000",
                                    "-o", table, genome], check=True)
                    dump = subprocess.check_output(["jellyfish", "dump", "-ct", table], text=True)
                    self.assertTrue(dump)
                    self.assert_lines(self.output("kmer_count", k, genome),
                                      sorted(dump.splitlines()))

    def test_random_records(self) -> None:
        draw = random.Random(1)
        records = ["".join(draw.choices("ACGTacgtNR-", [50] * 8 + [1] * 3, k=length))
                   for length in [*range(70), 5000]]
        fasta = "".join(f">ACGT {i}\n{record}\n" for i, record in enumerate(records)).encode()
        for k in (1, 4, 17, 32):
            with self.subTest(k=k):
                self.assert_lines(self.count(k, fasta), reference(records, k))

    def test_every_way_to_save_one_sequence(self) -> None:
        for fasta in (
            b">x\nACGTNACGTA\n",
            b">x\nacgtnAcGtA",
            b">x\r\nAC\r\nGTNAC\r\nGTA\r\n",
            b">x\rAC\rGTNAC\rGTA\r",
            MARK + b">x\nACGTNACGTA\n",
            b"\n \n>x\n\nAC \n\t\n  GTNA\tCGTA\n\n",
            b";CAT\n>x CAT\nAC\n;CAT\nGTNACGTA\n",
            ">caf\u00e9\nACGTNACGTA\n".encode(),
            b">x\nACGT\n>empty\n>y\nACGTA\n",
            b">x\nACGT>joined CAT\nACGTA\n",
            b">x\nACGT\n" + MARK + b">y\nACGTA\n",
        ):
            with self.subTest(fasta=fasta):
                self.assertEqual(self.count(3, fasta), ["ACG\t4", "GTA\t1"])

    def test_longest_kmer_of_all_t(self) -> None:
        self.assertEqual(self.count(32, b">x\n" + b"T" * 40), ["A" * 32 + "\t9"])

    def test_nothing_to_count(self) -> None:
        for fasta in (b"", b">x\n", b">x\nAC\n>y\nGT\n", b">x\nNNNNNN\n"):
            with self.subTest(fasta=fasta):
                self.assertEqual(self.count(3, fasta), [])

    def test_names_its_backend(self) -> None:
        self.assertIn(f"ms on {BACKEND}", start(["kmer_count", 1, "-"], b">x\nA").stderr.decode())

    def test_refuses_bad_arguments(self) -> None:
        for k in ("0", "33", "-1", "3x", ""):
            self.assert_refused("K must be a whole number from 1 to 32", "kmer_count", k, "-")
        self.assert_refused("usage", "kmer_count")
        self.assert_refused("missing.fa: No such file", "kmer_count", 3, "missing.fa")
        self.assert_refused("Is a directory", "kmer_count", 3, ".")
        with mock.patch.dict(os.environ, IMPEL_BACKEND="abacus"):
            self.assert_refused("abacus", "kmer_count", 3, "-")

    def test_refuses_other_formats(self) -> None:
        for message, text in (
            ("line 2: FASTA starts with", b"\nACGT\n"),
            ("FASTQ", b"@read\nACGT\n+\nIIII\n"),
            ("compressed", gzip.compress(b">x\nACGT\n")),
            ("UTF-16", ">x\nACGT\n".encode("utf-16")),
            ("byte 6 is zero", b">x\nAC\0GT\n"),
            ("line 2: a sequence holds byte 0xc2", ">x\nAC\u00a0\nGT\n".encode()),
            ("line 3: a sequence holds byte 0x1b", b">x\nAC\n\x1b[32mGT\x1b[0m\n"),
        ):
            with self.subTest(message):
                self.assert_refused(message, "kmer_count", 3, "-", stdin=text)


main()
