format: 1
op: MINIMUM
summary: The lesser of two tensors' elements.
extends: [broadcast, narrow-integers]
traits: [picks-extreme, elementwise]
inputs:
  input1: {type: in_out_t}
  input2: {type: in_out_t}
attributes:
  nan_mode: {kind: nan_mode, default: PROPAGATE}
outputs:
  output: {type: in_out_t}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: i32, needs: PRO-INT}
fixes:
  logical:
    for: type/unsupported
    summary: MINIMUM of bool becomes LOGICAL_AND.
    safety: safe
    when: in_out_t == 'bool'
    build:
      output: {op: LOGICAL_AND, input1: input1, input2: input2}
    example: {in_out_t: bool}
let:
  ignores_nan: nan_mode == 'IGNORE' and is_float(input1.element)
  # Where a NaN is ignored, the other input passes as it is. A constant's range allows for its NaNs.
  ceilings: "[x.high for x in inputs if x.producer == 'CONST' or not ignores_nan]"
range: "[min(input1.low, input2.low), min(ceilings + [max(input1.high, input2.high)])]"
example: {input1: 2x3x_, input2: 1x3x_, output: 2x3x_}
