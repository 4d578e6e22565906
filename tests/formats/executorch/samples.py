"""The stored programs, and ways to change them."""

from pathlib import Path

FOLDER = Path(__file__).parents[2] / "data" / "executorch"
NAMES = sorted(path.stem for path in FOLDER.glob("*.pte"))


def program(name):
    return (FOLDER / f"{name}.pte").read_bytes()


def changed(name, old, new):
    """Returns a program with some bytes replaced by as many others, so that its offsets still hold."""
    assert len(old) == len(new)
    assert old in program(name)
    return program(name).replace(old, new)
