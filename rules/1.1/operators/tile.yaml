format: 1
op: TILE
extends: block-scaled-types
