format: 1
op: GREATER
summary: Whether one tensor's elements exceed another's.
extends: comparison
