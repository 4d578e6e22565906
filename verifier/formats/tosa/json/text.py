"""JSON text to Python data, leaving long arrays of numbers in the file.

One pass over the file finds those arrays. What remains, the skeleton, has a placeholder for each and goes to `json`.
"""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from ....errors import UnreadableError
from ...io.content import CHUNK_BYTES, Content
from ...io.limits import CHECKED_WEIGHT_BYTES, MAX_JSON_CONTAINERS, MAX_OPERATORS, MAX_TEXT_BYTES, TOO_MANY_OPERATORS
from ...io.lines import Lines
from ..records import POSITION
from .dialect import left_open, original_offset, to_strict

_LONG_ARRAY_BYTES = 512
_LONG_ARRAY = re.compile(rb"\[(?=[0-9,\s]{%d})" % _LONG_ARRAY_BYTES)
_FIRST_PIECE_BYTES = 1 << 13
_BLANKS = b" \t\r\n"
_CHECKED_BYTES = 1 << 11
_ABOVE_255 = rb",(?:[0-9]{4}|[3-9][0-9][0-9]|2[6-9][0-9]|25[6-9])"


class NumberRun(NamedTuple):
    """The numbers that open a long array, each with its comma."""

    start: int
    stop: int
    length: int


class JsonText:
    """A JSON file in UTF-8, which starts at `start` once a byte-order mark is passed over."""

    def __init__(self, content: Content, start: int) -> None:
        self.content = content
        self.lines = Lines(content, start)
        self._start = start
        # By the string that stands for each in the skeleton.
        self.runs = {f"\0{index}": run for index, run in enumerate(_runs(content, start))}
        # Where each stretch of the file starts in the skeleton, and in the file.
        self._skeleton_starts = [0]
        self._file_starts = [start]
        for key, run in self.runs.items():
            kept = run.start - self._file_starts[-1]
            self._skeleton_starts.append(self._skeleton_starts[-1] + kept + len(_placeholder(key)))
            self._file_starts.append(run.stop)

    def skeleton(self) -> bytes:
        if self._skeleton_starts[-1] + self.content.size - self._file_starts[-1] > MAX_TEXT_BYTES:
            raise UnreadableError(f"the JSON has more than {MAX_TEXT_BYTES >> 20} MB besides its arrays of bytes")
        pieces = []
        for start, (key, run) in zip(self._file_starts, self.runs.items(), strict=False):
            pieces += [self.content.read(start, run.start), _placeholder(key)]
        return b"".join([*pieces, self.content.read(self._file_starts[-1], self.content.size)])

    def file_offset(self, skeleton_offset: int) -> int:
        stretch = bisect_right(self._skeleton_starts, skeleton_offset) - 1
        return self._file_starts[stretch] + skeleton_offset - self._skeleton_starts[stretch]

    def error(self, message: str, file_offset: int) -> UnreadableError:
        return UnreadableError(message, *self.lines.line_and_column(file_offset))

    def parse(self) -> tuple[Any, tuple[int, str] | None]:
        """Returns the document, and the position and key of an object that repeats a key.

        An object's position is the number of objects that close before it.
        """
        try:
            text = self.skeleton().decode()
        except UnicodeDecodeError as error:
            reason = "is truncated" if error.reason == "unexpected end of data" else "is not valid UTF-8"
            raise self.error(f"the JSON {reason}", self.file_offset(error.start)) from None
        _refuse_too_many(text)
        try:
            try:
                return _load(text)
            except json.JSONDecodeError:
                return _load(to_strict(text))
        except json.JSONDecodeError as error:
            raise self._syntax_error(text, error) from None
        except RecursionError:
            raise UnreadableError("the JSON is nested far more deeply than any graph") from None
        except ValueError:
            raise UnreadableError("the JSON has a number with thousands of digits") from None

    def _syntax_error(self, text: str, error: json.JSONDecodeError) -> UnreadableError:
        if error.msg.startswith("Unterminated") or not error.doc[error.pos :].strip():
            return self.error("the JSON is truncated: the file ends before the graph does", self.content.size)
        offset = len(text[: original_offset(text, error.pos)].encode())
        reason = error.msg.removesuffix(" enclosed in double quotes").removesuffix(" at")
        return self.error(f"the JSON is malformed: {reason[0].lower()}{reason[1:]}", self.file_offset(offset))

    def numbers(self, run: NumberRun) -> Iterator[list[int]]:
        """Gives the numbers of a run, in pieces of bounded size."""
        rest = b""
        for start in range(run.start, run.stop, _FIRST_PIECE_BYTES):
            piece = self.content.read(start, min(start + _FIRST_PIECE_BYTES, run.stop))
            *numbers, rest = (rest + piece).lstrip().split(b",")
            try:
                yield list(map(int, numbers))
            except ValueError:
                raise self.error("the JSON is malformed: this array lacks a number or a comma", run.start - 1) from None


def _placeholder(key: str) -> bytes:
    return json.dumps(key).encode() + b","


def _refuse_too_many(text: str) -> None:
    """Refuses a text with too many objects and lists.

    Parsed JSON takes many times the memory of its text, so this cannot wait until the graph is built.
    """
    if len(text) <= MAX_JSON_CONTAINERS:
        return
    if text.count("{") + text.count("[") > MAX_JSON_CONTAINERS:
        raise UnreadableError(f"the JSON has more objects and lists than the limit of {MAX_JSON_CONTAINERS:,}")
    if max(text.count('"op":'), text.count(" op:")) > MAX_OPERATORS:
        raise UnreadableError(TOO_MANY_OPERATORS)


def _load(text: str) -> tuple[Any, tuple[int, str] | None]:
    position = -1
    repeated = None

    def record(pairs: list[tuple[str, object]]) -> dict[str, object]:
        nonlocal position, repeated
        position += 1
        members = dict(pairs)
        if len(members) != len(pairs) and repeated is None:
            keys = sorted(key for key, _ in pairs)
            repeated = position, next(key for key, following in pairwise(keys) if key == following)
        members[POSITION] = position
        return members

    return json.loads(text, object_pairs_hook=record), repeated


def _runs(content: Content, start: int) -> Iterator[NumberRun]:
    # The text before `settled` has been scanned. `opener` starts the string or comment that it ends in, if any.
    settled, opener = start, b""
    window_start, window = start, b""
    while start < content.size:
        if start >= window_start + len(window) - _LONG_ARRAY_BYTES:
            window_start, window = start, content.read(start, start + CHUNK_BYTES)
        bracket = _LONG_ARRAY.search(window, start - window_start)
        if bracket is None:
            if window_start + len(window) >= content.size:
                return
            start = max(start, window_start + len(window) - _LONG_ARRAY_BYTES)
            continue
        start = window_start + bracket.end()
        if start - settled > MAX_TEXT_BYTES:
            return
        settled, opener = start, left_open(opener + content.read(settled, start))
        if not opener and (run := _run(content, start)).length:
            yield run
            settled = start = run.stop


def _run(content: Content, start: int) -> NumberRun:
    """Returns the run that goes as far as there are only digits, blanks and commas, and no two commas in a row.

    Checking the range of every weight would take many times longer than all else that is done. It is checked
    here early in the file and for the first few hundred of each array, and for others when they are read.
    """
    stop, count, size = start, 0, _FIRST_PIECE_BYTES
    while True:
        piece, bracket, _ = content.read(stop, stop + size).partition(b"]")
        packed = piece.translate(None, _BLANKS)
        is_irregular = bool(packed.translate(None, b"0123456789,")) or packed.startswith(b",") or b",," in packed
        checked = max(CHECKED_WEIGHT_BYTES - stop, _CHECKED_BYTES if stop == start else 0)
        if checked and re.search(_ABOVE_255, b"," + packed[:checked]):
            is_irregular = True
        if is_irregular or b"," not in packed:
            return NumberRun(start, stop, count)
        stop += piece.rindex(b",") + 1
        count += packed.count(b",")
        if bracket:
            return NumberRun(start, stop, count)
        size = min(2 * size, CHUNK_BYTES)
