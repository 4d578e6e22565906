format: 1
op: SELECT
summary: Takes each element from one of two tensors, as a third says.
extends: broadcast
traits: [moves-data, elementwise]
inputs:
  input1: {type: bool}
  input2: {type: in_out_t}
  input3: {type: in_out_t}
outputs:
  output: {type: in_out_t}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: bool, needs: PRO-INT or PRO-FP}
  - {in_out_t: [i8, i16, i32], needs: PRO-INT}
let:
  operands: "[input1, input2, input3]"
checks:
  - amends: broadcast
    fails: [{input2: 2x4x_}, {input3: 2x4x_}]
fixes:
  equal-ranks:
    build:
      output:
        like: this
        input1: {op: RESHAPE, input1: input1, shape: "shapes[0]", if_needed: true}
        input2: {op: RESHAPE, input1: input2, shape: "shapes[1]", if_needed: true}
        input3: {op: RESHAPE, input1: input3, shape: "shapes[2]", if_needed: true}
    example: [{input1: 3x_}, {input2: _, input3: _}]
range: hull([input2.range, input3.range])
computes: held([a if is_first else b for is_first, a, b in aligned(operands)], in_out_t)
example: {input1: 2x3x_, input2: 1x3x_, input3: 2x1x_, output: 2x3x_}
