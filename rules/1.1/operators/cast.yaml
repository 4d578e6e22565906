format: 1
op: CAST
attributes:
  input_unsigned: {kind: bool, default: false}
more_types:
  - {in_t: bool, out_t: f32, needs: PRO-FP}
  - {in_t: f32, out_t: bool, needs: PRO-FP}
  - {in_t: [bool, i32], out_t: i64, needs: EXT-INT64}
  - {in_t: i64, out_t: [bool, i32], needs: EXT-INT64}
  - {in_t: [f32, f16, bf16, fp8e4m3, fp8e5m2], out_t: Tosa_BlockScaled, needs: DEDUCED}
  - {in_t: Tosa_BlockScaled, out_t: [f32, f16, bf16, fp8e4m3, fp8e5m2], needs: DEDUCED}
checks:
  - id: unsigned-input
    summary: Only an integer input is read as unsigned.
    clause: ERROR_IF
    breach: invalid
    require: not input_unsigned or is_integer(in_t)
    message: input_unsigned is true, but the input is {in_t} and not an integer
    help: Set it to false.
    passes: [{in_t: i8, input_unsigned: true}, {}]
    fails: {input_unsigned: true}
computes: converted(input, out_t) if not input_unsigned or input.is_nonnegative else false
range: "[0, (1 << bits(in_t)) - 1] if input_unsigned else converted_range"
