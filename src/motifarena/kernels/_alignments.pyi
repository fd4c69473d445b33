from collections.abc import Iterator, Sequence

from pysam import AlignedSegment

from motifarena.arrays import Integers

def five_prime_ends(
    reads: Iterator[AlignedSegment], unusable: int, min_mapq: int, found: Integers
) -> tuple[int, int]: ...
def count_before(ends: Integers, places: Integers, offsets: Sequence[int]) -> Integers: ...
