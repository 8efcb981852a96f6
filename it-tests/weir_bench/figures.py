"""What a benchmark reports, and how it samples."""

import dataclasses
import operator
from collections.abc import Callable, Hashable, Mapping, Sequence
from statistics import median
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)
Sample = TypeVar("Sample")


@dataclasses.dataclass(frozen=True)
class Figure:
    name: str
    value: float | None  # None if this machine cannot measure it.
    unit: str
    target: str | None = None
    met: bool | None = None
    spread: tuple[float, float] | None = None  # The least and the greatest sample.


def figure(name: str, samples: float | Sequence[float], unit: str) -> Figure:
    """Several samples count with their median."""
    if isinstance(samples, Sequence):
        spread = (min(samples), max(samples)) if samples else None
        return Figure(name, median(samples) if samples else None, unit, spread=spread)
    return Figure(name, samples, unit)


def _judge(
    sign: str, holds: Callable[[float, float], bool]
) -> Callable[[str, float | Sequence[float], str, float], Figure]:
    def judged(name: str, samples: float | Sequence[float], unit: str, limit: float) -> Figure:
        plain = figure(name, samples, unit)
        met = None if plain.value is None else holds(plain.value, limit)
        return dataclasses.replace(plain, target=f"{sign} {limit:g}", met=met)

    return judged


at_least = _judge(">=", operator.ge)
at_most = _judge("<=", operator.le)
under = _judge("<", operator.lt)


def ratios(tops: Sequence[float], bottoms: Sequence[float]) -> list[float]:
    """Pairs the samples of one round, which met the same noise."""
    return [top / bottom for top, bottom in zip(tops, bottoms, strict=True)]


def alternate(sides: Mapping[Key, Callable[[], Sample]], rounds: int) -> dict[Key, list[Sample]]:
    """Takes a sample of each side in each round, and every other round backwards."""
    samples: dict[Key, list[Sample]] = {name: [] for name in sides}
    for done in range(rounds):
        for name in list(sides)[:: -1 if done % 2 else 1]:
            samples[name].append(sides[name]())
    return samples
