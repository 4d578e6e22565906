format: 1
op: TRANSPOSE_CONV2D
extends: mixed-weights
