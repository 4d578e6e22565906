format: 1
op: LOGICAL_NOT
summary: Negates each boolean.
traits: [elementwise]
inputs:
  input1: {type: in_out_t, shape: S}
outputs:
  output: {type: in_out_t, shape: S}
types:
  - {in_out_t: bool, needs: PRO-INT or PRO-FP}
computes: held([not each[0] for each in aligned([input1])], in_out_t)
example: {input1: 2x3x_, output: 2x3x_}
