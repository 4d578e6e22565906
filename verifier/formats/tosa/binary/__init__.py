"""The TOSA flatbuffer as a .tosa file."""

from ...interface import Format
from .reader import read

FORMAT = Format("tosa", read)
