format: 1
op: REDUCE_SUM
summary: The sum along an axis.
extends: [reduced-shape, narrow-reduction]
inputs:
  input: {type: in_out_t, min_rank: 1}
outputs:
  output: {type: in_out_t, min_rank: 1}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: i32, needs: PRO-INT}
checks:
  - id: overflow
    summary: While an integer constant is summed, each running total fits its type.
    clause: REQUIRE
    breach: invalid
    after: axis-in-range
    when: is_integer(in_out_t) and input.is_constant
    each: total in running_sums(input, axis)
    require: fits(total, in_out_t)
    message: summing the constant along axis {axis} reaches {total}, which overflows {in_out_t}
    help: Scale the constant down; TOSA neither wraps nor saturates here.
    passes:
      - {in_out_t: i32, input: "2x3x_ = [[2147483646, 1, -1], [0, 0, 0]]"}
      - {in_out_t: i32}
      - {input: 2x3x_ = 3.0e38}
    fails: {in_out_t: i32, input: "2x3x_ = [[2147483647, 1, -1], [0, 0, 0]]"}
  - amends: axis-in-range
    fails: [{axis: 2}, {flags: --profile dialect, output: "*x_", axis: 2}]
# It holds every partial sum too.
# Rounding can make each term of a float sum count up to twice.
range: >-
  product_range(input.range, [1, input.shape[axis] * (2 if is_float(in_out_t) else 1)] if known(input.shape[axis]) else at_least(1))
computes: summed(input, axis)
example: {input: 2x3x_, axis: 1, output: 2x1x_}
