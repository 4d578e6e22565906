format: 1
op: LOGICAL_LEFT_SHIFT
summary: Shifts left.
extends: logical-shift
