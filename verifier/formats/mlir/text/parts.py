"""Finds the parts of a file: those that `// -----` lines separate, or the dumps of `--mlir-print-ir-after-all`."""

from __future__ import annotations

import re
from itertools import pairwise

from .scanner import COMMENT_PATTERN, STRING_PATTERN
from .skeleton import Skeleton

SEPARATOR = "// -----"
_MAX_PARTS = 100_000
_BANNER = rf"{SEPARATOR}[ \t]*(?![^\r\n])|// (?:-----//|\*\*\*) IR Dump "


def find_parts(skeleton: Skeleton) -> list[range]:
    """Returns each part's range of positions. A separator inside braces is an ordinary comment."""
    text, starts, depth = skeleton.text, [0], 0
    if "// " in text and re.search(_BANNER, text):
        for token in re.finditer(rf"[{{}}]|(?={_BANNER})()|{COMMENT_PATTERN}|{STRING_PATTERN}?", text):
            if token.lastindex and depth == 0:
                starts.append(token.start())
            depth += {"{": 1, "}": -1}.get(text[token.start()], 0)
            if len(starts) > _MAX_PARTS:
                raise skeleton.error(f"the file has more parts than the limit of {_MAX_PARTS:,}", token.start())
    return [range(start, stop) for start, stop in pairwise([*starts, len(text)])]
