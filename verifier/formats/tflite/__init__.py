"""TFLite models (.tflite), which are read as the TOSA that Arm's converter makes of them, and never written."""

from ..interface import Format
from .reader import read

FORMAT = Format("tflite", "a TFLite model", read)
