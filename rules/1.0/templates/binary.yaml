format: 1
extends: broadcast
inputs:
  input1: {type: in_out_t}
  input2: {type: in_out_t}
outputs:
  output: {type: in_out_t}
example: {input1: 2x3x_, input2: 1x3x_, output: 2x3x_}
