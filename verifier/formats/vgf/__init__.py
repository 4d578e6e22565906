"""Arm's VGF files, which hold TOSA as SPIR-V. They are read and never written."""

from ..interface import Format
from ..partitions import unpack
from .reader import read

FORMAT = Format("vgf", "a VGF", read, unpack=unpack)
