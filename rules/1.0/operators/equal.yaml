format: 1
op: EQUAL
summary: Whether elements are equal.
extends: [broadcast, narrow-integers]
traits: [compares, elementwise]
inputs:
  input1: {type: in_t}
  input2: {type: in_t}
outputs:
  output: {type: out_t}
types:
  - {in_t: [f32, f16], out_t: bool, needs: PRO-FP}
  - {in_t: bf16, out_t: bool, needs: EXT-BF16}
  - {in_t: i32, out_t: bool, needs: PRO-INT}
fixes:
  logical:
    for: type/unsupported
    summary: EQUAL of bool becomes LOGICAL_XOR and LOGICAL_NOT.
    safety: safe
    when: in_t == 'bool'
    build:
      output: {op: LOGICAL_NOT, input1: {op: LOGICAL_XOR, input1: input1, input2: input2}}
    example: {in_t: bool, out_t: bool}
  widen:
    summary: EQUAL of i8 or i16 is computed in i32.
    safety: safe
computes: held([a == b for a, b in aligned(operands)], out_t)
example: {input1: 2x3x_, input2: 1x3x_, output: 2x3x_}
