format: 1
op: ARITHMETIC_RIGHT_SHIFT
summary: Shifts right, keeping the sign.
extends: [shift, integer-types]
attributes:
  round: bool
example: {round: false}
