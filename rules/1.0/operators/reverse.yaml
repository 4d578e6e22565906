format: 1
op: REVERSE
summary: Reverses the order along an axis.
extends: axis
traits: [moves-data]
inputs:
  input1: {type: in_out_t, shape: S, min_rank: 1}
outputs:
  output: {type: in_out_t, shape: S, min_rank: 1}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bool, needs: PRO-INT or PRO-FP}
  - {in_out_t: [i8, i16, i32], needs: PRO-INT}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: fp8e4m3, needs: EXT-FP8E4M3}
  - {in_out_t: fp8e5m2, needs: EXT-FP8E5M2}
let:
  rank: first_known([input1.rank, output.rank])
checks:
  - amends: axis-in-range
    fails:
      - {axis: 2}
      - {flags: --profile dialect, input1: "*x_", axis: 2}
      - {flags: --profile dialect, output: "*x_", axis: 2}
computes: flipped(input1, axis)
range: input1.range
example: {input1: 2x3x_, axis: 1, output: 2x3x_}
