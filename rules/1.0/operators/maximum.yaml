format: 1
op: MAXIMUM
summary: The greater of two tensors' elements.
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
    summary: MAXIMUM of bool becomes LOGICAL_OR.
    safety: safe
    when: in_out_t == 'bool'
    build:
      output: {op: LOGICAL_OR, input1: input1, input2: input2}
    example: {in_out_t: bool}
let:
  ignores_nan: nan_mode == 'IGNORE' and is_float(input1.element)
  # Where a NaN is ignored, the other input passes as it is. A constant's range allows for its NaNs.
  floors: "[x.low for x in inputs if x.producer == 'CONST' or not ignores_nan]"
range: "[max(floors + [min(input1.low, input2.low)]), max(input1.high, input2.high)]"
example: {input1: 2x3x_, input2: 1x3x_, output: 2x3x_}
