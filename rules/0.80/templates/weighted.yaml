format: 1
inputs:
  input_zp: null
  weight_zp: null
attributes:
  acc_type: null
  input_zp: {kind: int, spelled: quantization_info.input_zp, default: 0}
  weight_zp: {kind: int, spelled: quantization_info.weight_zp, default: 0}
types:
  - {in_t: [f32, f16, bf16], weight_t: in_t, out_t: f32, needs: MI or MT}
  - {in_t: f16, weight_t: f16, out_t: f16, needs: MI or MT}
  - {in_t: i8, weight_t: [i8, i4], out_t: i32}
  - {in_t: i16, weight_t: i8, out_t: i48}
let:
  zero_points: "[('input_zp', input.storage, input_zp), ('weight_zp', weight.storage, weight_zp)]"
checks:
  - {amends: zero-point-range, passes: {in_t: i8, input_zp: 127}, fails: {in_t: i8, input_zp: 128}}
example: {input_zp: null, weight_zp: null, written_as: {quantization_info: conv_quant}}
