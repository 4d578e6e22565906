format: 1
op: ADD
summary: Adds two tensors.
extends: [broadcast, narrow-integers]
traits: [elementwise, adds]
inputs:
  input1: {type: in_out_t}
  input2: {type: in_out_t}
outputs:
  output: {type: in_out_t}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: i32, needs: PRO-INT or PRO-FP}
checks:
  - id: overflow
    summary: An integer result that constants decide fits its type.
    clause: REQUIRE
    breach: invalid
    after: broadcast
    when: is_integer(in_out_t) and input1.is_constant and input2.is_constant
    each: a, b in pairs(input1, input2)
    require: fits(a + b, in_out_t)
    message: ADD of the constants {a} and {b} overflows {in_out_t}
    help: Scale the constants down; TOSA neither wraps nor saturates here.
    passes:
      - {in_out_t: i32, input1: 2x3x_ = 2147483646, input2: 1x3x_ = 1}
      - {in_out_t: i32, input1: 2x3x_ = 2147483647}
      - {in_out_t: i32, input2: 1x3x_ = 2147483647}
      - {input1: 2x3x_ = 3.0e38, input2: 1x3x_ = 3.0e38}
    fails: {in_out_t: i32, input1: 2x3x_ = 2147483647, input2: 1x3x_ = 1}
range: "[input1.low + input2.low, input1.high + input2.high]"
# A batch norm adds epsilon to its variance before a POW, whose checks can then be decided without loading numpy.
computes: held([a + b for a, b in aligned(operands)], in_out_t)
example: {input1: 2x3x_, input2: 1x3x_, output: 2x3x_}
