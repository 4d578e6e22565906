"""Tells the paths of pipes, devices and open descriptors from those of files, which alone can be replaced."""

from __future__ import annotations

import os

_STANDARD_STREAMS = {"/dev/stdin": "0", "/dev/stdout": "1", "/dev/stderr": "2"}
_DESCRIPTOR_FOLDERS = ("/dev/fd", "/proc/self/fd")


def is_stream(path: str) -> bool:
    """Says whether a path names a pipe, a device, or a descriptor, whatever the shell has connected that to."""
    if _descriptor(path):
        return True
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def is_standard_output(path: str) -> bool:
    return _descriptor(path) == "1"


def _descriptor(path: str) -> str | None:
    folder, name = os.path.split(path)
    return name if folder in _DESCRIPTOR_FOLDERS else _STANDARD_STREAMS.get(path)
