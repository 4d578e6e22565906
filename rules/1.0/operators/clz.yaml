format: 1
op: CLZ
summary: Counts each element's leading zero bits.
traits: [elementwise]
inputs:
  input1: {type: in_out_t, shape: S}
outputs:
  output: {type: in_out_t, shape: S}
types:
  - {in_out_t: i32, needs: PRO-INT}
range: at_least(0)
example: {input1: 2x3x_, output: 2x3x_}
