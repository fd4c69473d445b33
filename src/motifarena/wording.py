"""Counts and lists, as messages and pages word them."""

from collections.abc import Iterable


def counted(number: int, noun: str) -> str:
    """`1 motif`, or `1,200 motifs`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def first_few(names: Iterable[str], most: int = 10) -> str:
    """`A, B, C and 12 more`."""
    listed = list(names)
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest
