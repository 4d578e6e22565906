format: 1
op: GREATER_EQUAL
summary: Whether one tensor's elements are at least another's.
extends: comparison
