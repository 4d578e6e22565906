format: 1
op: CONV2D
extends: mixed-weights
