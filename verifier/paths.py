"""Paths as configuration, baselines and reports store them."""

from __future__ import annotations

import os


def relative_path(path: str, folder: str) -> str:
    """Returns a path from a folder, with forward slashes.

    A path that reaches into the folder through a link to it counts as inside it.
    """
    try:
        relative = os.path.relpath(path, folder or os.curdir)
        if relative.startswith(os.pardir + os.sep):
            relative = os.path.relpath(os.path.realpath(path), os.path.realpath(folder))
    except ValueError:
        # On another drive.
        relative = os.path.abspath(path)
    return relative.replace(os.sep, "/")
