format: 1
# Templates that no shipped operator extends. They stay as they were released, since users' files may name them.
templates:
  add-or-sub:
    types:
      - {in_out_t: [f32, f16, bf16], needs: MI or MT}
      - {in_out_t: i32}
  bool-types:
    types:
      - {in_out_t: bool}
  comparison:
    types:
      - {in_t: [f32, f16, bf16], out_t: bool, needs: MI or MT}
      - {in_t: i32, out_t: bool}
  extremum-reduction:
    types:
      - {in_out_t: [f32, f16, bf16], needs: MI or MT}
      - {in_out_t: [i8, i16, i32]}
  float-types:
    types:
      - {in_out_t: [f32, f16, bf16], needs: MI or MT}
  i32-and-float-types:
    types:
      - {in_out_t: [f32, f16, bf16], needs: MI or MT}
      - {in_out_t: i32}
  integer-types:
    types:
      - {in_out_t: [i32, i16, i8]}
  layout-types:
    types:
      - {in_out_t: [f32, f16, bf16], needs: MI or MT}
      - {in_out_t: [bool, i8, i16, i32]}
  logical-shift:
    types:
      - {in_out_t: [i32, i16, i8]}
    checks:
      - amends: shift-amount
        summary: A constant shift amount is between 0 and 31, whatever the type's width.
        require: 0 <= amount <= 31
        message: the shift amount at {index} is {amount}, outside 0 to 31
        help: Clamp the amount.
        passes: {in_out_t: i8, input2: "1x3x_ = [[0, 1, 31]]"}
        fails: [{input2: "1x3x_ = [[0, 1, 32]]"}, {input2: "1x3x_ = [[0, 1, -1]]"}]
  nan-mode:
    attributes:
      nan_mode: null
  weighted:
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
      zero_points: "[('input_zp', input.storage, input_zp), ('weight_zp', weight.storage, weight_zp)]"
    checks:
      - {amends: zero-point-range, passes: {in_t: i8, input_zp: 127}, fails: {in_t: i8, input_zp: 128}}
      - id: accumulator-type
        summary: The acc_type that LLVM 20 writes is the output's type, or f32 for an output of f16.
        clause: Supported Data Types
        breach: invalid
        require: acc_type == out_t or (acc_type == 'f32' and out_t == 'f16')
        message: acc_type is {acc_type}, but the output is {out_t}
        help: Give acc_type the output's type.
        passes: [{acc_type: f32}, {in_t: i8, acc_type: i32}, {in_t: f16, out_t: f16, acc_type: f32}]
        fails: [{acc_type: f16}, {in_t: i8, acc_type: f32}, {in_t: f16, out_t: f16, acc_type: i32}]
    example: {input_zp: null, weight_zp: null, written_as: {quantization_info: conv_quant}}
