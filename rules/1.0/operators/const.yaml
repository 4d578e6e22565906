format: 1
op: CONST
summary: A constant tensor.
traits: [constant]
attributes:
  values: {kind: constant, type: out_t}
outputs:
  output: {type: out_t, constant: always}
types:
  - {out_t: [f32, f16], needs: PRO-FP}
  - {out_t: [bool, i8, i16, i32], needs: PRO-INT or PRO-FP}
  - {out_t: i4, needs: EXT-INT4}
  - {out_t: i48, needs: EXT-INT16}
  - {out_t: bf16, needs: EXT-BF16}
  - {out_t: fp8e4m3, needs: EXT-FP8E4M3}
  - {out_t: fp8e5m2, needs: EXT-FP8E5M2}
  - {out_t: Tosa_Tensor_Plus_F64, needs: PLUS-F64 and DEDUCED}
checks:
  - id: output-shape
    summary: The output has the shape of the values.
    clause: Arguments
    breach: invalid
    require: output.shape == values.shape
    message: the output has the shape {output.shape}, but the values have {values.shape}
    help: Give both the same shape.
    fails: {output: 3x2x_}
example: {values: 2x3x_ = 1, output: 2x3x_}
