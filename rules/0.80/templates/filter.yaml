format: 1
parameters:
  acc_type: {summary: The attribute that names the accumulator's type.}
  out_t: {summary: The output's element type.}
# Zero points are 64-bit fields of `quantization_info`. Their element type here is the tensor's `storage`, which is ui8
# for a quantised type that stores unsigned bytes.
checks:
  - amends: zero-point
    require: element in ['i8', 'ui8'] or zero_point == 0
  - id: zero-point-range
    summary: A zero point is a value of its tensor's type.
    clause: Arguments
    after: zero-point
    each: name, element, zero_point in zero_points
    require: fits(zero_point, element)
    message: "{name} is {zero_point}, but {element} holds {limits(element)[0]} to {limits(element)[1]}"
    help: Check whether the data is unsigned; an unsigned zero point is 128 above the signed one.
    passes:
      - {in_t: i8, input_zp: 127}
      - {flags: --profile dialect, input: "*x!quant.uniform<u8:f32, 0.5>", in_t: i8, input_zp: 255}
    fails: {in_t: i8, input_zp: 128}
  - id: accumulator-type
    summary: The acc_type that LLVM 20 writes is the output's type, or f32 for an output of f16.
    clause: Supported Data Types
    require: acc_type == out_t or (acc_type == 'f32' and out_t == 'f16')
    message: acc_type is {acc_type}, but the output is {out_t}
    help: Give acc_type the output's type.
    passes: [{acc_type: f32}, {in_t: i8, acc_type: i32}, {in_t: f16, out_t: f16, acc_type: f32}]
    fails: [{acc_type: f16}, {in_t: i8, acc_type: f32}, {in_t: f16, out_t: f16, acc_type: i32}]
