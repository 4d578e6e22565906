format: 1
op: CONV2D
summary: A two-dimensional convolution.
extends: convolution
