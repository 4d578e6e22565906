format: 1
# ABS and NEGATE, which subtract from 0 in at least 32 bits.
parameters:
  input1: {summary: The input.}
  in_out_t: {summary: Its element type.}
checks:
  - id: overflow
    summary: A constant of 32 bits or more does not hold its type's least integer, whose negation overflows.
    clause: REQUIRE
    breach: invalid
    when: is_integer(in_out_t) and bits(in_out_t) >= 32 and input1.is_constant
    require: len(find(input1, limits(in_out_t)[0])) == 0
    message: >-
      the constant at {find(input1, limits(in_out_t)[0])[0]} is {limits(in_out_t)[0]},
      whose negation overflows {in_out_t}
    help: Keep the constant above the type's least value.
    passes:
      - {in_out_t: i32, input1: 2x3x_ = -2147483647}
      - {input1: 2x3x_ = -1}
    fails: {in_out_t: i32, input1: 2x3x_ = -2147483648}
