"""The kernels, one module for each family. Importing a module registers its kernels."""

from . import elementwise, foreign, image, layout, products, quantization, reductions, shapes  # noqa: F401
from .registry import FOREIGN_KERNELS, KERNELS

__all__ = ["FOREIGN_KERNELS", "KERNELS"]
