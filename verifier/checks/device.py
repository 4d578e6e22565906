"""Checks that a graph which is already compiled is for the target's device."""

from __future__ import annotations

from collections.abc import Iterator

from ..diagnostics.findings import Finding, finding
from ..graph.model import Graph
from ..rulebook.target import Target


def check_device(graph: Graph, target: Target) -> Iterator[Finding]:
    """Reports a compiled graph that is for another device.

    A device stands for each of its configurations, as `ethos-u55` does for `ethos-u55-128`.
    """
    if others := [device for device in target.devices if not f"{graph.compiled_for}-".startswith(f"{device.lower()}-")]:
        devices = " and ".join(others)
        yield finding("program/other-device", graph.declarations, compiled_for=graph.compiled_for, devices=devices)
