format: 1
op: INTDIV
summary: Divides integers, rounding towards zero.
extends: [broadcast, narrow-integers]
traits: [elementwise]
inputs:
  input1: {type: in_out_t}
  input2: {type: in_out_t}
outputs:
  output: {type: in_out_t}
types:
  - {in_out_t: i32, needs: PRO-INT or PRO-FP}
checks:
  - id: division-by-zero
    summary: A constant divisor holds no zero.
    clause: REQUIRE
    breach: invalid
    when: input2.is_constant
    require: len(find(input2, 0)) == 0
    message: the divisor is 0 at {find(input2, 0)[0]}
    help: Replace the zero, and SELECT the result that you want in its place.
    passes: {input2: "1x3x_ = [[1, -1, 2]]"}
    fails: {input2: "1x3x_ = [[1, 0, 2]]"}
  - id: overflow
    summary: The least integer is not divided by -1.
    clause: REQUIRE
    breach: invalid
    after: broadcast
    when: input1.is_constant and input2.is_constant
    require: (limits(in_out_t)[0], -1) not in pairs(input1, input2)
    message: dividing the constant {limits(in_out_t)[0]} by -1 overflows {in_out_t}
    help: Keep the dividend above the type's least value.
    passes: [{input1: 2x3x_ = -2147483647, input2: 1x3x_ = -1}, {input1: 2x3x_ = -2147483648}, {input2: 1x3x_ = -1}]
    fails: {input1: 2x3x_ = -2147483648, input2: 1x3x_ = -1}
range: quotient_range(input1.range, input2.range)
example: {input1: 2x3x_, input2: 1x3x_, output: 2x3x_}
