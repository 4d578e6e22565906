"""The optional packages that a format needs."""

from importlib.util import find_spec

TFLITE_CONVERTER = "tosa-converter-for-tflite"


def has_tflite_converter() -> bool:
    return find_spec(TFLITE_CONVERTER.replace("-", "_")) is not None
