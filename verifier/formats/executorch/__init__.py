"""ExecuTorch programs."""

from ...errors import UnreadableError
from ...graph.model import Graph
from ..interface import Format
from ..io.content import Content


def _read(content: Content) -> list[Graph]:
    raise UnreadableError(
        "the file is an ExecuTorch program (.pte); check the .tosa files that `dump_intermediate_artifacts_to` saves"
    )


FORMAT = Format("pte", _read)
