"""Whether a file was written with the schema that is known here, or with an earlier or a later one."""

from __future__ import annotations

from ...errors import UnreadableError
from ...graph.model import Graph, ReaderFinding
from .records import Record
from .schema import FEATURE_BITS, RELEASE, VERSIONS

_KNOWN_FEATURES = sum(1 << bit for bit in FEATURE_BITS.values())


def declared_version(document: Record) -> str:
    """Returns the major and minor version. Raises UnreadableError for a file whose other tables would be misread."""
    version = document.get("version", {})
    major, minor = version.get("_major", -1), version.get("_minor", -1)
    if major > 1:
        raise UnreadableError(f"the file is TOSA {major}.{minor}, and another major version is not compatible with 1")
    if major < 1 or minor < 0:
        # The earliest schemas had their own version for a default, so their files leave it out.
        found = f"is TOSA 0.{minor}" if major <= 0 < minor else "declares no TOSA version"
        raise UnreadableError(f"the file {found}; flatbuffers and their JSON are read from 1.0 on, so export it again")
    _refuse_later_needs(document.get("compatibility", {}))
    return f"{major}.{minor}"


def _refuse_later_needs(compatibility: Record) -> None:
    needed = compatibility.get("min_reader_version", {})
    if (release := (needed.get("_major", -1), needed.get("_minor", -1))) > RELEASE:
        later, known = (f"{year}.{month}" for year, month in (release, RELEASE))
        raise UnreadableError(f"the file needs a reader of release {later} or later, and this one knows {known}")
    # The lowest bit means nothing.
    if unknown := compatibility.get("features", 0) & ~_KNOWN_FEATURES & ~1:
        raise UnreadableError(
            f"the file needs feature {unknown.bit_length() - 1} of the schema, which is not known here"
        )


def note_unknown(graph: Graph, unknown: str | None) -> None:
    """Records that a file says something which its graph does not hold."""
    if unknown:
        graph.unread = f"the file has {unknown}, which is not known here and would be lost"
    if graph.version not in VERSIONS:
        graph.read_only = f"the file is TOSA {graph.version}, which is not known here"


def note_early_draft(graph: Graph, document: Record) -> None:
    """Warns of a file that is stamped as the drafts of 2024 were, which gave types and operators other numbers."""
    version = document["version"]
    if version.get("_draft", True) and version.get("_patch") == 0 and "software_version" not in document:
        graph.reader_findings.append(ReaderFinding("file/early-draft", graph.functions[0], {"declared": graph.version}))
        graph.read_only = "the file looks like a draft of 2024, whose types would be misread"
