"""Which Ks to fit, and in which order."""

import re
from collections.abc import Sequence
from itertools import groupby

from ktopics_core.corpus.record import MAX_TOPICS
from ktopics_core.errors import InputError

_THINNED = (*range(2, 13), 14, 16, 18, 20, 22, *range(25, 51, 5), 60, 75, 90, *range(100, MAX_TOPICS + 1, 25))


def thinned(top: int) -> tuple[int, ...]:
    """Every small K, and fewer as K grows, up to `top`."""
    return (*(k for k in _THINNED if k < top), top)


def parse_ks(text: str) -> tuple[int, ...]:
    """From "2:100", "2:100:5", "5,10,25" or a mix of them."""
    ks: set[int] = set()
    for part in re.split(r"[,;\s]+", re.sub(r"\s*(?::|-|–|to)\s*", ":", text).strip(",; \n")):
        if not re.fullmatch(r"\d{1,9}(:\d{1,9}){0,2}", part):
            raise InputError(f"Write Ks as 2:100, 2:100:5 or 5,10,25, not {text!r}.")
        numbers = [int(number) for number in part.split(":")]
        first, last, step = [*numbers, 1][:3] if len(numbers) > 1 else [*numbers * 2, 1]
        if last > MAX_TOPICS:
            raise InputError(f"K can be at most {MAX_TOPICS}, not {last:,}.")
        if first > last or step < 1:
            raise InputError(f"The range {part} must run upwards, in steps of 1 or more.")
        ks.update(range(first, last + 1, step))
    return tuple(sorted(ks))


def format_ks(ks: Sequence[int]) -> str:
    """The reverse of `parse_ks`, with each unbroken run as a range."""
    runs = ([k for _, k in run] for _, run in groupby(enumerate(ks), key=lambda pair: pair[1] - pair[0]))
    return ",".join(f"{run[0]}:{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def coarse_first(ks: list[int]) -> list[int]:
    """Both ends, then ever finer strides, so that a curve's shape shows early."""
    strides = (ks[:: 2**power] for power in reversed(range(len(ks).bit_length())))
    return list(dict.fromkeys([*ks[:1], *ks[-1:], *(k for stride in strides for k in stride)]))
