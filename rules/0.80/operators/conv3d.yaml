format: 1
op: CONV3D
inputs:
  input_zp: null
  weight_zp: null
attributes:
  acc_type: {kind: type, optional: true}
  input_zp: {kind: int, spelled: quantization_info.input_zp, default: 0}
  weight_zp: {kind: int, spelled: quantization_info.weight_zp, default: 0}
types:
  - {in_t: [f32, f16, bf16], weight_t: in_t, out_t: f32, needs: MI or MT}
  - {in_t: f16, weight_t: f16, out_t: f16, needs: MI or MT}
  - {in_t: i8, weight_t: [i8, i4], out_t: i32}
  - {in_t: i16, weight_t: i8, out_t: i48}
let:
  zero_points:
    input_zp: {element: input.storage, value: input_zp}
    weight_zp: {element: weight.storage, value: weight_zp}
example: {input_zp: null, weight_zp: null, written_as: {quantization_info: conv_quant}}
