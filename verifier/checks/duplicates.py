"""Finds large constants that are stored twice, as they are or transposed, as a language model's tied weights are.

A few elements of each are read first, and the whole only where those agree with another's.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from ..diagnostics.findings import Checked, Finding, finding
from ..graph import dtypes
from ..graph.constants import Constant, Listed, Packed, Splat, memoised
from ..graph.model import Operator
from ..graph.types import Type, stored_bytes
from ..rulebook.opacity import why_opaque

EQUAL, TRANSPOSED = "weights/duplicate", "weights/transposed-duplicate"
_LEAST_BYTES = 4096
_SAMPLES = 8
_PIECE_ELEMENTS = 1 << 18
_PIECE_COLUMNS = 64


class Duplicate(NamedTuple):
    rule: str
    operator: Operator
    first: Operator
    """The earlier constant, in the same block, that has the same numbers."""
    bytes: int


def check_duplicates(checked: Checked) -> Iterator[Finding]:
    for rule, operator, first, size in duplicates(checked):
        yield finding(rule, operator, bytes=f"{size:,}", first=first.results[0].type)


def duplicates(checked: Checked) -> Iterator[Duplicate]:
    size_of = cache(_bytes)
    for block in checked.use_def.blocks:
        groups: dict[Hashable, dict[Operator, Constant]] = defaultdict(dict)
        for operator in [each for each in block.operators if not each.operands and each.results]:
            if (type := operator.results[0].type) and size_of(type) >= _LEAST_BYTES:
                rule = checked.target.operator(operator.name)
                is_plain = rule and "constant" in rule.traits and not why_opaque(operator, rule)
                constant = checked.facts.of(operator.results[0], "constant") if is_plain else None
                if isinstance(constant, Splat | Listed | Packed) and constant.is_readable:
                    # A quantised type may have an axis, which ties it to its shape.
                    groups[type if type.quantization else (type.element, type.size)][operator] = constant
        for group in groups.values():
            # A device would hold a transposed constant in its scarce working memory.
            yield from _duplicates_among(group, may_transpose=not checked.target.devices) if len(group) > 1 else ()


def _bytes(type: Type) -> int:
    """Returns the bytes that a .tosa stores for a constant; 0 if it is block-scaled, since scales are not compared."""
    return (stored_bytes(type) or 0) if type.element == dtypes.unscaled(type.element) else 0


def _duplicates_among(constants: Mapping[Operator, Constant], may_transpose: bool) -> Iterator[Duplicate]:
    """Compares constants of one type and size. Each is read as a single column, and a matrix also by its columns."""
    samples: dict[tuple[Operator, int], tuple[Hashable, ...]] = {}
    for operator, constant in constants.items():
        samples[operator, 1] = ()
        type = operator.results[0].type or constant.type
        *_, rows, columns = (1, 1, *filter(None, type.shape or ()))
        if may_transpose and rows > 1 and rows * columns == type.size and not type.quantization:
            samples[operator, columns] = ()
    # Each round reads one more element, but only of those that have so far agreed with another.
    for index in range(1, _SAMPLES + 1):
        samples = {key: (*seen, _sample(constants[key[0]], key[1], index)) for key, seen in samples.items()}
        counts = Counter(samples.values())
        samples = {key: seen for key, seen in samples.items() if counts[seen] > 1}
    firsts, matched = dict[Hashable, Operator](), set()
    for (operator, columns), sample in samples.items():
        if operator not in matched:
            constant = constants[operator]
            digest = sample if isinstance(constant, Splat) else _digest(constant, columns)
            if firsts.get(digest, operator) is not operator:
                matched.add(operator)
                yield Duplicate(TRANSPOSED if columns > 1 else EQUAL, operator, firsts[digest], _bytes(constant.type))
            elif columns == 1:
                firsts[digest] = operator


@memoised
def _reader(constant: Constant) -> Callable[[int, int], bytes]:
    """Returns a function that gives the bytes of a range of elements, each of which takes whole bytes."""
    step = -(-(dtypes.width(constant.type.element) or 8) // 8)
    if isinstance(constant, Packed) and constant.stride == 8 * step:
        return lambda start, stop: constant.blob.read(start * step, stop * step)
    from ..graph.arrays import packed_pieces

    data = b"".join(packed_pieces(constant, 8 * step))
    return lambda start, stop: data[start * step : stop * step]


def _sample(constant: Constant, columns: int, index: int) -> Hashable:
    """Returns one of a few evenly spaced elements of a matrix that is read column by column."""
    if isinstance(constant, Splat):
        # By its text, since 0.0 equals -0.0.
        return repr(constant.value)
    size = constant.type.size or 0
    column, row = divmod((size - 1) * index // _SAMPLES, size // columns)
    return _reader(constant)(row * columns + column, row * columns + column + 1)


@memoised
def _digest(constant: Constant, columns: int) -> bytes:
    """Hashes all the elements of a matrix that is read column by column."""
    import hashlib

    size, read, digest = constant.type.size or 0, _reader(constant), hashlib.sha256()
    pieces: Iterator[Any] = (read(i, min(i + _PIECE_ELEMENTS, size)) for i in range(0, size, _PIECE_ELEMENTS))
    if columns > 1:
        import numpy

        data = bytearray()
        for piece in pieces:
            data += piece
        matrix = numpy.frombuffer(data, f"V{len(data) // size}").reshape(-1, columns)
        pieces = (matrix[:, i : i + _PIECE_COLUMNS].T.tobytes() for i in range(0, columns, _PIECE_COLUMNS))
    for piece in pieces:
        digest.update(piece)
    return digest.digest()
