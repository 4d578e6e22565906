format: 1
op: CAST
summary: Converts to another element type.
traits: [casts]
inputs:
  input: {type: in_t, shape: S}
outputs:
  output: {type: out_t, shape: S}
types:
  - {in_t: f32, out_t: [f16, i8, i16, i32], needs: PRO-FP}
  - {in_t: f16, out_t: [f32, i8, i16, i32], needs: PRO-FP}
  - {in_t: [i8, i16, i32], out_t: [f16, f32], needs: PRO-FP}
  - {in_t: bool, out_t: [i8, i16, i32], needs: PRO-INT}
  - {in_t: i8, out_t: [bool, i16, i32], needs: PRO-INT}
  - {in_t: i16, out_t: [bool, i8, i32], needs: PRO-INT}
  - {in_t: i32, out_t: [bool, i8, i16], needs: PRO-INT}
  - {in_t: bf16, out_t: [f32, i8, i16, i32], needs: EXT-BF16}
  - {in_t: [f32, i8, i16, i32], out_t: bf16, needs: EXT-BF16}
  - {in_t: fp8e4m3, out_t: [f16, f32], needs: EXT-FP8E4M3}
  - {in_t: [f16, f32], out_t: fp8e4m3, needs: EXT-FP8E4M3}
  - {in_t: fp8e5m2, out_t: [f16, f32], needs: EXT-FP8E5M2}
  - {in_t: [f16, f32], out_t: fp8e5m2, needs: EXT-FP8E5M2}
  - {in_t: fp8e4m3, out_t: bf16, needs: EXT-BF16 and EXT-FP8E4M3}
  - {in_t: bf16, out_t: fp8e4m3, needs: EXT-BF16 and EXT-FP8E4M3}
  - {in_t: fp8e5m2, out_t: bf16, needs: EXT-BF16 and EXT-FP8E5M2}
  - {in_t: bf16, out_t: fp8e5m2, needs: EXT-BF16 and EXT-FP8E5M2}
  - {in_t: f64, out_t: Tosa_Tensor_Plus_F64, needs: DEDUCED}
  - {in_t: Tosa_Tensor_Plus_F64, out_t: f64, needs: DEDUCED}
fixes:
  compare-with-zero:
    for: [type/unsupported, type/needs-version]
    summary: A cast of a float to bool becomes a comparison with zero.
    safety: safe
    when: out_t == 'bool' and is_float(in_t)
    build:
      is_zero: {op: EQUAL, input1: input, input2: 0}
      output: {op: LOGICAL_NOT, input1: is_zero}
    example: {in_t: f32, out_t: bool}
computes: converted(input, out_t)
nonnegative: in_t == 'bool' or ((is_float(in_t) or is_float(out_t) or bits(out_t) > bits(in_t)) and input.is_nonnegative)
example: {input: 2x3x_, output: 2x3x_}
