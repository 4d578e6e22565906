"""Check TOSA graphs against a profile or device."""

# The function `requirements` takes the place of its module among this package's attributes. That holds only because
# `api` has imported the module by now: a first import later on would put it back.
from .api import fix, render, requirements, verify
from .errors import TosaVerifyError, UnreadableError, UsageError
from .requirements import Obstacle, Part, Requirements
from .results import Cause, Diagnostic, Excerpt, FileReport, Fix, FixResult, Location, Neighbour, RuleInfo
from .settings.options import Options

__version__ = "0.1.0"

__all__ = [
    "Cause",
    "Diagnostic",
    "Excerpt",
    "FileReport",
    "Fix",
    "FixResult",
    "Location",
    "Neighbour",
    "Obstacle",
    "Options",
    "Part",
    "Requirements",
    "RuleInfo",
    "TosaVerifyError",
    "UnreadableError",
    "UsageError",
    "fix",
    "render",
    "requirements",
    "verify",
]
