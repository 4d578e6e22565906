format: 1
op: REVERSE
extends: block-scaled-types
