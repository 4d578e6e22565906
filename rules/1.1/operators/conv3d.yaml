format: 1
op: CONV3D
extends: mixed-weights
