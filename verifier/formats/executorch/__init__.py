"""ExecuTorch programs (.pte), which are read and never written."""

from ..interface import Format
from ..partitions import unpack
from .reader import read

FORMAT = Format("pte", "an ExecuTorch program", read, unpack=unpack)
