format: 1
op: EQUAL
summary: Whether elements are equal.
extends: comparison
