format: 1
op: RESHAPE
extends: block-scaled-types
