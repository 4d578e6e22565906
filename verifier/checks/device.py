"""Checks that an ExecuTorch program can run on the target's devices."""

from __future__ import annotations

from collections.abc import Iterator

from ..diagnostics.findings import Finding, finding
from ..errors import NotAGraphError
from ..graph.model import Graph
from ..rulebook.target import Target


def check_device(graph: Graph, target: Target) -> Iterator[Finding]:
    """Reports a program that is compiled for another device, or for none.

    Raises NotAGraphError for a program with no Arm partition if the target is no device, since nothing is then checked.
    """
    if graph.delegates and not target.devices:
        raise NotAGraphError(
            f"the ExecuTorch program holds no TOSA: it delegates {graph.delegates}; "
            "lower it with one of Arm's partitioners"
        )
    if graph.delegates:
        devices = " and ".join(target.devices)
        yield finding("program/not-delegated", graph.declarations, delegates=graph.delegates, devices=devices)
    elif graph.compiled_for and (others := [name for name in target.devices if not _covers(name, graph.compiled_for)]):
        devices = " and ".join(others)
        yield finding("program/other-device", graph.declarations, compiled_for=graph.compiled_for, devices=devices)


def _covers(device: str, compiled_for: str) -> bool:
    """A device's name covers each of its sizes, as `ethos-u55` does `ethos-u55-128`."""
    return f"{compiled_for}-".startswith(f"{device.lower()}-")
