"""Works out which releases of LLVM can have written a text, so that an edit is spelled as they parse it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ....graph.model import Graph, Operator

OLDEST, NEWEST = 17, 24
FIRST_OF_1_0 = 21
PORTABLE = 22
"""The generic form of this release is parsed by the later ones too."""


class Releases(NamedTuple):
    first: int
    last: int

    @property
    def likeliest(self) -> int:
        """The release to write for: that of today's exporters if it is in range, else the nearest in common use."""
        if self.last == 20 and self.first < 20:
            return 19
        return min(max(PORTABLE, self.first), self.last)


# Spellings that the graph does not record, each with the releases that use it. A fixed start makes a search quick.
_TEXT_MARKS = {
    r"axis = -?\d+ : i64": Releases(17, 17),
    r"shift = (?:\d+ : |array<)i32": Releases(17, 17),
    r"tosa\.div\b": Releases(17, 18),
    r'mode = "': Releases(17, 21),
    r'"tosa\.variable"[^\n]*?[{ ]name = ': Releases(17, 21),
    r"mode = [#A-Z]": Releases(22, 24),
    r"tosa\.target_env": Releases(22, 24),
    r"= tosa\.\w+ %[%\w#, ]+\{(?:acc_type|axis|kernel|max_val|perms) =": Releases(18, 22),
    r"tosa\.const\s+values\(": Releases(24, 24),
}


def releases_of(text: str, version: str | None, *graphs: Graph) -> Releases:
    """Returns the releases that write this version of TOSA, narrowed by each spelling that the text shows.

    A spelling that contradicts those before it is passed over.
    """
    first, last = (OLDEST, FIRST_OF_1_0 - 1) if version and version.startswith("0.") else (FIRST_OF_1_0, NEWEST)
    in_text = (releases for pattern, releases in _TEXT_MARKS.items() if re.search(pattern, text))
    operators = (operator for graph in graphs for block in graph.blocks() for operator in block.operators)
    for mark in (*in_text, *(_llvm_20_marks(operators) if first == OLDEST else ())):
        if mark.first <= last and first <= mark.last:
            first, last = max(first, mark.first), min(last, mark.last)
    return Releases(first, last)


def _llvm_20_marks(operators: Iterable[Operator]) -> Iterator[Releases]:
    """Tells LLVM 20 from the earlier releases, which write the same version of TOSA."""
    for operator in operators:
        name, operands = operator.name, operator.operands
        if name == "PAD" and len(operands) > 1 and operands[1].type and operands[1].type.kind == "tensor":
            yield Releases(17, 19)
        if name == "CONST_SHAPE" or "nan_mode" in operator.attributes or (name == "MUL" and len(operands) == 3):
            yield Releases(20, 20)
