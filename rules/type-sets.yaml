format: 1
# A type row may name a set in place of a list. Members that a version lacks drop out of its rows.
sets:
  Tosa_Int:
    summary: Booleans and signless integers.
    members: [bool, i4, i8, i16, i32, i48, i64]
  Tosa_QuantizedInt:
    summary: The storage types of quantised values. Operators see them as signless.
    members: [i4, i8, ui8, i16, ui16, i32]
  Tosa_Float:
    summary: Floating-point types.
    members: [fp8e4m3, fp8e5m2, f16, bf16, f32]
  Tosa_BlockScaled:
    summary: Microscaled types, in which each block of 32 values shares a scale.
    members:
      - bs32_fp8ue8m0_fp4e2m1
      - bs32_fp8ue8m0_fp6e2m3
      - bs32_fp8ue8m0_fp6e3m2
      - bs32_fp8ue8m0_fp8e4m3
      - bs32_fp8ue8m0_fp8e5m2
      - bs32_fp8ue8m0_mxint8
  Tosa_AnyNumber:
    summary: Every number that an operator computes with.
    members: [Tosa_Int, Tosa_Float]
  Tosa_Tensor:
    summary: The element types of a tensor.
    members: [Tosa_AnyNumber]
  Tosa_Tensor_Plus_F64:
    summary: Tosa_Tensor and f64. Only CONST and CAST use it, and only under the extension plus-f64.
    members: [Tosa_Tensor, f64]
