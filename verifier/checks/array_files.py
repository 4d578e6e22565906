"""Loads a user's arrays, from files or from torch tensors."""

from __future__ import annotations

import os
import zipfile
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ..errors import UsageError
from ..interpreter import Array
from .run_options import Arrays, Inputs

MAX_BYTES = 4 << 30
"""The limit on the arrays of one file, once they are decompressed."""


def sample_arrays(inputs: Sequence[Inputs], names: Container[str]) -> Iterator[tuple[str, Arrays]]:
    """Yields each set of arrays with a name for it. A folder stands for its .npz and .npy files. Raises UsageError.

    Where every .npy file is named after a tensor in `names`, together they are one set.
    """
    paths = [path for each in inputs if isinstance(each, str) for path in _files(each)]
    singles = [path for path in paths if path.lower().endswith(".npy")]
    by_tensor = {os.path.basename(path)[:-4]: path for path in singles}
    if singles and len(by_tensor) == len(singles) and all(name in names for name in by_tensor):
        paths = [path for path in paths if path not in singles]
        yield singles[0], {name: next(iter(load_arrays(path))) for name, path in by_tensor.items()}
    yield from ((path, load_arrays(path)) for path in paths)
    yield from ((f"sample {n}", in_numpy(each)) for n, each in enumerate(inputs) if not isinstance(each, str))


def in_numpy(arrays: Arrays) -> Arrays:
    """Returns a caller's arrays with a numpy array in the place of each torch tensor. Raises UsageError."""
    if isinstance(arrays, Mapping):
        return {name: _from_torch(each) for name, each in arrays.items()}
    is_list = isinstance(arrays, Iterable) and not hasattr(arrays, "shape")
    return list(map(_from_torch, arrays)) if is_list else arrays


def _from_torch(given: Any) -> Any:
    if not hasattr(given, "detach"):
        return given
    try:
        tensor = given.detach().cpu()
        # torch cannot hand over bf16 and fp8, but f32 holds each of their values.
        if (name := str(tensor.dtype).removeprefix("torch.")).startswith(("bfloat", "float8")):
            import ml_dtypes

            return tensor.float().numpy().astype(getattr(ml_dtypes, name))
        return tensor.numpy()
    except (TypeError, RuntimeError) as error:
        raise UsageError(f"a tensor of {given.dtype} cannot be read as an array: {error}") from None


def _files(path: str) -> list[str]:
    if not os.path.isdir(path):
        return [path]
    names = sorted(name for name in os.listdir(path) if name.lower().endswith((".npz", ".npy")) and name[0] != ".")
    if not names:
        raise UsageError(f"{path}: the folder holds no .npz or .npy file")
    return [os.path.join(path, name) for name in names]


def load_arrays(path: str) -> Arrays:
    """Returns the arrays of an .npz or an .npy file. Nothing is unpickled. Raises UsageError."""
    try:
        if path.lower().endswith(".npy"):
            # Mapping the file refuses a header that claims more than it holds, before any memory is taken.
            return [_in_native_order(np.asarray(np.lib.format.open_memmap(path, "r")))]
        with zipfile.ZipFile(path) as archive:
            _check_size(archive.infolist())
        with np.load(path, allow_pickle=False) as file:
            arrays = {name: _in_native_order(array) for name, array in file.items()}
    except (UsageError, OSError) as error:
        raise UsageError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    except Exception as error:
        # Damage shows as any of a dozen exceptions of zipfile, zlib and numpy.
        reason = " ".join(str(error).split())[:200]
        raise UsageError(
            f"{path}: not an .npz file or an .npy file of numbers, as numpy saves them: {reason}"
        ) from None
    # These are the names that numpy.savez gives to arrays that it is passed by position.
    unnamed = [f"arr_{index}" for index in range(len(arrays))]
    return [arrays[name] for name in unnamed] if set(unnamed) == arrays.keys() else arrays


def _in_native_order(array: Array) -> Array:
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def _check_size(entries: list[zipfile.ZipInfo]) -> None:
    if sum(entry.file_size for entry in entries) > MAX_BYTES:
        raise UsageError(f"its arrays pass the limit of {MAX_BYTES:,} bytes")
    # zipfile holds an entry to its declared size only under these two methods.
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise UsageError("it is compressed in a way that numpy never uses")
