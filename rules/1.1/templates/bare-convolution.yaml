format: 1
# What is left of a convolution for an operator that gives its own inputs and types.
extends: convolution
inputs: {input: null, weight: null, bias: null, input_zp: null, weight_zp: null}
attributes: {pad: null, stride: null, dilation: null, acc_type: null, local_bound: null}
let: {zero_points: null}
drop: zero-point
