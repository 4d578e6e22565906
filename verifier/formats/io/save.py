"""Replaces a file in one step, so that it holds either its old bytes or all of its new ones."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from ...drafts import create_draft, remove_draft
from ...errors import UnwritableError
from .streams import is_stream

Write = Callable[[Iterable[bytes]], None]
_ANY_WRITE_BIT = 0o222


@contextmanager
def replacing(path: str) -> Iterator[Write]:
    """Gives a function that writes a draft of the file at `path`, or of the one that it links to.

    The draft takes the file's place when the block ends without an error, unless the file has changed since the block
    began. So the old file is opened inside the block, and closed there too, since Windows cannot replace an open file.
    If no draft is written, the file is left alone. Other hard links to it keep the old bytes.
    """
    if os.path.basename(path) in ("", os.curdir, os.pardir) or os.path.isdir(path):
        raise UnwritableError(f"cannot write {path}: it names a folder, and not a file")
    real = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(real), f".tosa-verify-{os.urandom(8).hex()}.tmp")
    state = _state(real)

    def write(chunks: Iterable[bytes]) -> None:
        with _naming(path):
            if is_stream(path):
                with open(path, "ab") as stream:
                    stream.writelines(chunks)
            else:
                _write_draft(draft, real, chunks)

    try:
        yield write
        if os.path.exists(draft):
            with _naming(path):
                if _state(real) != state:
                    raise OSError("another program changed it meanwhile, so it is left as it is")
                os.replace(draft, real)
    finally:
        remove_draft(draft)


def is_same_file(first: str, second: str) -> bool:
    """Says whether two paths name one file, however they are spelled."""
    return os.path.isfile(first) and os.path.isfile(second) and os.path.samefile(first, second)


def _state(path: str) -> tuple[int, ...] | None:
    """Returns a file's inode, size and times, which show whether it changed, or None if there is no such file."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _write_draft(draft: str, original: str, chunks: Iterable[bytes]) -> None:
    with create_draft(draft) as file:
        if os.path.exists(original):
            _copy_permissions(original, draft)
        file.writelines(chunks)
        file.flush()
        os.fsync(file.fileno())


def _copy_permissions(original: str, draft: str) -> None:
    old, new = os.stat(original), os.stat(draft)
    # A rename asks only whether the folder may be written, and root may write anything.
    if not old.st_mode & _ANY_WRITE_BIT or not os.access(original, os.W_OK):
        raise OSError("the file is read-only")
    if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
        try:
            os.chown(draft, old.st_uid, old.st_gid)
        except PermissionError:
            raise OSError("its owner and group could not be kept; write to another file") from None
    import shutil

    shutil.copystat(original, draft)


@contextmanager
def _naming(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnwritableError(f"cannot write {path}: {error.strerror or error}") from None
