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
    breach: invalid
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
    breach: invalid
    require: acc_type == out_t or (acc_type == 'f32' and out_t == 'f16')
    message: acc_type is {acc_type}, but the output is {out_t}
    help: Give acc_type the output's type.
    passes: [{acc_type: f32}, {in_t: i8, acc_type: i32}, {in_t: f16, out_t: f16, acc_type: f32}]
    fails: [{acc_type: f16}, {in_t: i8, acc_type: f32}, {in_t: f16, out_t: f16, acc_type: i32}]
upgrade:
  # Later versions have no narrow floats with an f32 result. Widening them first is exact.
  - when: out_t == 'f32' and in_t in ['f16', 'bf16']
    build:
      wide_input: {op: CAST, input: input, output_type: f32}
      wide_weight: {op: CAST, input: weight, output_type: f32}
      output: {like: this, input: wide_input, weight: wide_weight}
  # TensorFlow gives 16-bit activations an i32 result and a narrow bias, where every version has i48.
  - when: in_t == 'i16' and output.element == 'i32' and is_integer(bias.element) and bias.is_constant
    build:
      wide: {like: this, bias: {op: CONST, values: bias, output_type: i48}, acc_type: i48, output_type: i48}
      output:
        {op: RESCALE, input: wide, multiplier: {op: CONST, values: [1 << 14], output_type: i16}, shift: [14], input_zp: 0,
         output_zp: 0, scale32: false, rounding_mode: SINGLE_ROUND, per_channel: false, input_unsigned: false,
         output_unsigned: false, output_type: i32}
  - when: known(acc_type)
    build:
      output: {like: this}
  # Of the two accumulators that f16 may have, the wider one meets the accuracy of both.
  - build:
      output: {like: this, acc_type: "'f32' if is_float(output.element) else output.element"}
