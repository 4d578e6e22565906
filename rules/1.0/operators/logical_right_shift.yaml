format: 1
op: LOGICAL_RIGHT_SHIFT
summary: Shifts right, filling with zeros.
extends: logical-shift
