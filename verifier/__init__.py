"""Check TOSA graphs against a profile or device."""

__version__ = "0.1.0"
