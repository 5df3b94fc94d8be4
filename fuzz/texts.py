"""Turns the fuzzer's bytes into text that gets past the regular expressions, which coverage cannot see into."""

from collections.abc import Sequence

_ODD = "é²٣９İßǆ℀／：。\u00a0\u200b\u2028\ufeff\U0001f600"


def texts(data: bytes, words: Sequence[str], count: int) -> list[str]:
    """Return *count* texts, parted by byte 255. A byte from 128 up stands for one of *words* or an odd character."""
    table = [*words, *_ODD]
    parts = [*data.split(b"\xff", count - 1), *[b""] * count][:count]
    return ["".join(chr(b) if b < 128 else table[(b - 128) % len(table)] for b in part) for part in parts]
