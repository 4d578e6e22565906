"""What the readers refuse to go past. Each bound is well above what TOSA's widest level or any real model needs."""

from ...errors import UnreadableError

MAX_REGION_DEPTH = 300
MAX_BRACKET_DEPTH = 100
MAX_RANK = 64
MAX_OPERATORS = 1_000_000
MAX_PARTITIONS = 10_000
"""Of one ExecuTorch program."""
MAX_NAME_LENGTH = 65_536
MAX_JSON_CONTAINERS = 10 * MAX_OPERATORS
"""Objects and lists."""
MAX_DATA_PER_FILE_BYTE = 8
"""Of all constants together, where those that share their bytes, element type and length count once."""
MAX_TEXT_BYTES = 1 << 28
"""Of MLIR or JSON text, not counting its weights."""
CHECKED_WEIGHT_BYTES = 1 << 18
"""This far into a file, every hexadecimal digit and every JSON byte is checked. Later ones only when they are read."""

TOO_MANY_OPERATORS = f"there are more operators than the limit of {MAX_OPERATORS:,}"


class Budget:
    """Limits a running total, such as the number of operators, that a small file could make very large."""

    def __init__(self, limit: int, message: str) -> None:
        self._left = limit
        self._message = message

    def spend(self, amount: int) -> int:
        self._left -= amount
        if self._left < 0:
            raise UnreadableError(self._message)
        return amount
