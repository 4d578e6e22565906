"""Check TOSA graphs against a profile or device."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import compare, fix, render, requirements, run, verify
    from .errors import TosaVerifyError, UnreadableError, UsageError
    from .interpreter import RunError
    from .results import (
        Cause,
        Diagnostic,
        Excerpt,
        FileReport,
        Fix,
        FixResult,
        Location,
        Member,
        Neighbour,
        Remedy,
        RuleInfo,
    )
    from .results.comparisons import Comparison, FixEffect, GraphChange, LayerError, OutputChange
    from .results.least_targets import Obstacle, Part, Requirements
    from .results.summaries import InterfaceTensor, LayerFigures, Summary
    from .settings.options import Options
else:
    _HOMES = ("errors", "results", "results.comparisons", "results.least_targets", "results.summaries")
    _HOMES += ("settings.options", "api", "interpreter")

    def __getattr__(name: str) -> object:
        """Loads the API when it is first used, so that the command line does not wait for it."""
        if name in __all__:
            for home in _HOMES:
                if found := getattr(importlib.import_module(f".{home}", __name__), name, None):
                    return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__version__ = "0.1.0"

__all__ = [
    "Cause",
    "Comparison",
    "Diagnostic",
    "Excerpt",
    "FileReport",
    "Fix",
    "FixEffect",
    "FixResult",
    "GraphChange",
    "InterfaceTensor",
    "LayerError",
    "LayerFigures",
    "Location",
    "Member",
    "Neighbour",
    "Obstacle",
    "Options",
    "OutputChange",
    "Part",
    "Remedy",
    "Requirements",
    "RuleInfo",
    "RunError",
    "Summary",
    "TosaVerifyError",
    "UnreadableError",
    "UsageError",
    "compare",
    "fix",
    "render",
    "requirements",
    "run",
    "verify",
]
