"""Draws one figure along the layers of a graph, as SVG whose plot stretches to any width while its text does not."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from .markup import Markup, element

_MAX_COLUMNS = 200
_MAX_INTERVALS = 4
# The plot's height in its own units. Its width has one unit for each column.
_HEIGHT = 1000


class Axis(NamedTuple):
    height: Callable[[float], float]
    """Gives the share of the plot's height that an amount reaches."""
    ticks: dict[float, str]

    def y(self, amount: float) -> int:
        """Returns the distance from the top. Anything above zero stays visible."""
        return round(_HEIGHT * (1 - max(self.height(amount), 0.01))) if amount else _HEIGHT

    def percent(self, amount: float) -> str:
        return f"{100 * self.y(amount) / _HEIGHT:g}%"


def linear_axis(greatest: int, spell: Callable[[int], str], base: int) -> Axis:
    """Returns an axis from zero, with ticks that are round numbers in base 2 or 10."""
    power = base ** int(math.log(max(greatest / _MAX_INTERVALS, 1), base))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * _MAX_INTERVALS >= greatest)
    top = step * -(-greatest // step)
    return Axis(lambda amount: amount / top, {0: "0", **{tick: spell(tick) for tick in range(step, top + 1, step)}})


def log_axis(amounts: Sequence[float]) -> Axis:
    """Returns an axis of powers of ten for positive amounts, with zero one tick below the least."""
    low, high = math.floor(math.log10(min(amounts))), math.ceil(math.log10(max(amounts)))
    step = max(math.ceil((high - low) / _MAX_INTERVALS), 1)
    powers = range(high, low - step, -step)
    ticks = {0: "0", **{10.0**power: f"{10.0**power:g}" for power in powers}}
    return Axis(lambda amount: 1 - (high - math.log10(amount)) / (step * len(powers)), ticks)


class Chart(NamedTuple):
    title: str
    amounts: Sequence[float | None]
    """One for each layer; None where it is unknown."""
    axis: Axis
    ends: tuple[str, str]
    """The words under the first layer and the last."""
    describe: Callable[[int], str]
    """Gives the words for the layer that has an index."""
    mark: tuple[int, str] | None = None
    """The index of a layer to point at, and its label."""
    budget: tuple[int, str] | None = None

    def draw(self, with_tooltips: bool) -> Markup:
        columns, axis = self._columns(), self.axis
        amounts = [self.amounts[index] for index in columns]
        shapes = [element("path.area", d=_steps([axis.y(amount or 0) for amount in amounts], _HEIGHT))]
        if self.budget and (limit := self.budget[0]) < max(amount or 0 for amount in amounts):
            excess = [axis.y(max(amount or 0, limit)) for amount in amounts]
            shapes.append(element("path.excess", d=_steps(excess, axis.y(limit))))
        if None in amounts:
            shapes.append(element("path.unknown", d=_steps([_HEIGHT * (x is not None) for x in amounts], _HEIGHT)))
        for x, index in enumerate(columns if with_tooltips else ()):
            shapes.append(element("rect", element("title", self.describe(index)), x=x, width=1, height=_HEIGHT))
        plot = element("svg", *shapes, viewBox=f"0 0 {len(columns)} {_HEIGHT}", preserveAspectRatio="none")
        summary = f"{self.title}; {self.mark[1]}: {self.describe(self.mark[0])}" if self.mark else self.title
        return element("svg.chart", *self._frame(), plot, *self._labels(len(columns)), role="img", aria_label=summary)

    def _column_of(self, index: int) -> int:
        return index * min(len(self.amounts), _MAX_COLUMNS) // len(self.amounts)

    def _columns(self) -> list[int]:
        """Returns the layer that stands for each column, which is the greatest of its stretch."""
        stretches = groupby(range(len(self.amounts)), self._column_of)
        return [max(stretch, key=lambda index: self.amounts[index] or 0) for _, stretch in stretches]

    def _frame(self) -> Iterator[Markup]:
        for amount, label in self.axis.ticks.items():
            y = self.axis.percent(amount)
            yield element("line", x2="100%", y1=y, y2=y)
            yield element("text.end", label, x=-8, y=y, dy=4)
        yield element("text", self.ends[0], y="100%", dy=18)
        yield element("text.end", self.ends[1], x="100%", y="100%", dy=18)

    def _labels(self, columns: int) -> Iterator[Markup]:
        """Yields the mark, whose label stands above the plot, and the budget, whose label keeps to the other side."""
        share = (self._column_of(self.mark[0]) + 0.5) / columns if self.mark else 0
        is_left = share < 0.5
        if self.budget:
            y = self.axis.percent(self.budget[0])
            yield element("line.budget", x2="100%", y1=y, y2=y)
            yield element(f"text.budget{'.end' * is_left}", self.budget[1], x="99%" if is_left else "1%", y=y, dy=-5)
        if self.mark:
            x, y = f"{share:.2%}", self.axis.percent(self.amounts[self.mark[0]] or 0)
            yield element("line.mark", x1=x, x2=x, y1=-17, y2=y)
            yield element("circle", cx=x, cy=y, r=4)
            # Moved back by the same share of its own width, the label never passes an end of the plot.
            yield element("text.mark", self.mark[1], x=x, y=-22, style=f"translate:-{x}")


def _steps(heights: Sequence[int], floor: int) -> str:
    """Returns the outline of columns that stand on a floor."""
    return f"M0 {floor}{''.join(f'V{y}h{len(list(run))}' for y, run in groupby(heights))}V{floor}"
