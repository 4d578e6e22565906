format: 1
# The operator takes these as inputs instead.
extends: pool
attributes: {kernel: null, stride: null, pad: null}
