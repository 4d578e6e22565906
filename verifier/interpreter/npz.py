"""Reads the arrays of an .npz file, which may be damaged or made to do harm."""

from __future__ import annotations

import zipfile

from numpy.lib.format import read_array

from ..errors import UsageError
from .tensors import Array

MAX_BYTES = 4 << 30
"""For all the arrays of one file, once they are decompressed."""


def read_npz(path: str) -> dict[str, Array]:
    """Returns the arrays by name. Nothing is unpickled. Raises UsageError."""
    try:
        with zipfile.ZipFile(path) as archive:
            return _arrays(archive)
    except UsageError as error:
        reason = str(error)
    except OSError as error:
        reason = error.strerror or str(error)
    except Exception as error:
        # Damage shows as any of a dozen exceptions of zipfile, zlib and the parser of numpy's headers.
        reason = f"not an .npz file as numpy.savez writes it: {' '.join(str(error).split())[:200]}"
    raise UsageError(f"{path}: {reason}")


def _arrays(archive: zipfile.ZipFile) -> dict[str, Array]:
    entries = archive.infolist()
    # No more is read of an entry than the size that it declares.
    if sum(entry.file_size for entry in entries) > MAX_BYTES:
        raise UsageError(f"its arrays pass the limit of {MAX_BYTES:,} bytes")
    arrays = {}
    for entry in entries:
        name = entry.filename.removesuffix(".npy")
        if name in arrays:
            raise UsageError(f"it has two arrays called {name}")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile expands a block of the other kinds whole, whatever size is declared.
            raise UsageError(f"{name} is compressed in a way that numpy never uses")
        with archive.open(entry) as stream:
            try:
                array = read_array(stream, allow_pickle=False)
            except (ValueError, MemoryError) as error:
                if "allow_pickle" in str(error):
                    raise UsageError(f"{name} holds Python objects, which are never loaded; save numbers") from None
                raise UsageError(f"the array {name} is damaged: {str(error)[:200]}") from None
        if not array.itemsize:
            raise UsageError(f"the array {name} holds {array.dtype}, not numbers")
        arrays[name] = array.astype(array.dtype.newbyteorder("="), copy=False)
    return arrays
