"""Loads the files that hold a user's arrays."""

from __future__ import annotations

import zipfile

import numpy as np

from ..errors import UsageError
from .run_options import Arrays

MAX_BYTES = 4 << 30
"""The limit on the arrays of one file, once they are decompressed."""


def load_arrays(path: str) -> Arrays:
    """Returns the arrays of an .npz file. Nothing is unpickled. Raises UsageError."""
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(archive.infolist())
        with np.load(path, allow_pickle=False) as file:
            arrays = {name: array.astype(array.dtype.newbyteorder("="), copy=False) for name, array in file.items()}
    except (UsageError, OSError) as error:
        raise UsageError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    except Exception as error:
        # Damage shows as any of a dozen exceptions of zipfile, zlib and numpy.
        reason = " ".join(str(error).split())[:200]
        raise UsageError(f"{path}: not an .npz file of numbers, as numpy.savez writes it: {reason}") from None
    # These are the names that numpy.savez gives to arrays that it is passed by position.
    unnamed = [f"arr_{index}" for index in range(len(arrays))]
    return [arrays[name] for name in unnamed] if set(unnamed) == arrays.keys() else arrays


def _check_size(entries: list[zipfile.ZipInfo]) -> None:
    if sum(entry.file_size for entry in entries) > MAX_BYTES:
        raise UsageError(f"its arrays pass the limit of {MAX_BYTES:,} bytes")
    # zipfile holds an entry to its declared size only under these two methods.
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise UsageError("it is compressed in a way that numpy never uses")
