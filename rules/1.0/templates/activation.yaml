format: 1
inputs:
  input: {type: in_out_t, shape: S}
outputs:
  output: {type: in_out_t, shape: S}
example: {input: 2x3x_, output: 2x3x_}
