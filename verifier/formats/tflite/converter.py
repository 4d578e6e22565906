"""Runs Arm's tosa-converter-for-tflite in a child process, where its crashes and its log cannot reach ours."""

from __future__ import annotations

import re
import signal
import subprocess
import sys
from importlib.util import find_spec

from ...errors import UnreadableError

CONVERTER = "tosa-converter-for-tflite"
_LEAST_SECONDS = 120
_BYTES_PER_SECOND = 1 << 20
_LONGEST_CAUSE = 300
# The child takes our import path, so that it finds the same converter and imports nothing from the working folder.
# The model goes through pipes, so no path is recorded in its locations.
_PROGRAM = """
import sys
sys.path[:] = sys.argv[1:]
import tosa_converter_for_tflite as arm
form, locations = arm.TosaConverterOutputFormat.Bytecode, arm.TosaConverterDebugInfo.Enable
arm.tflite_flatbuffer_to_tosa_mlir("-", sys.stdout.buffer, form, locations)
"""
# Abseil's errors, and MLIR's with the layer where it names one. Later ones only follow from the first.
_ERROR = re.compile(r'^(?:[EF]\d{4} [^\]\n]*\] |(?:loc\((?:"(?P<layer>[^"\n]*)"\()?.*?)?error: )(?P<cause>.+)', re.M)
_MISSING = (
    f"the file is a TFLite model, which needs the extra `tflite`: pip install {CONVERTER}. Arm builds it for "
    "Linux and x86-64 Windows, with Python 3.10 to 3.13; on another platform, check a file that it converted there"
)


def is_installed() -> bool:
    return find_spec("tosa_converter_for_tflite") is not None


def convert(model: bytes) -> bytes:
    """Returns a model as TOSA in MLIR bytecode, with its layers' names. Raises UnreadableError."""
    if not is_installed():
        raise UnreadableError(_MISSING)
    command = [sys.executable, "-c", _PROGRAM, *map(str, sys.path)]
    seconds = _LEAST_SECONDS + len(model) // _BYTES_PER_SECOND
    try:
        child = subprocess.run(command, input=model, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise UnreadableError(f"{CONVERTER} did not finish in {seconds} seconds, and was stopped") from None
    except OSError as error:
        raise UnreadableError(f"{CONVERTER} could not be started: {error.strerror}") from None
    if child.returncode:
        parts = f"{CONVERTER} {_ending(child.returncode)}", _cause(child.stderr.decode(errors="replace"))
        raise UnreadableError(": ".join(filter(None, parts)))
    return child.stdout


def _ending(code: int) -> str:
    if code == 1:
        return "could not convert the model"
    return f"crashed ({signal.strsignal(-code) if code < 0 else f'exit code {code:#x}'})"


def _cause(log: str) -> str:
    """Returns the first error of the converter's log, or else its last line."""
    found = _ERROR.search(log)
    cause = (found["cause"] if found else log.strip().rpartition("\n")[2]).strip()
    cause = cause if len(cause) <= _LONGEST_CAUSE else f"{cause[:_LONGEST_CAUSE]}..."
    return f"{cause} (in the layer {found['layer'][:_LONGEST_CAUSE]})" if found and found["layer"] else cause
