"""ExecuTorch programs (.pte), which are read and never written."""

from ..interface import Format
from .reader import read, unpack

FORMAT = Format("pte", "an ExecuTorch program", read, unpack=unpack)
