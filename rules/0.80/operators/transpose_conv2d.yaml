format: 1
op: TRANSPOSE_CONV2D
inputs:
  input_zp: null
  weight_zp: null
attributes:
  out_shape: [shape_n, shape_h, shape_w, shape_c]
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
  sides:
    height:
      size: IH
      out: first_known([OH, placeholders_as_dynamic(out_shape)[1]])
      kernel: KH
      step: stride_y
      before: out_pad_top
      after: out_pad_bottom
    width:
      size: IW
      out: first_known([OW, placeholders_as_dynamic(out_shape)[2]])
      kernel: KW
      step: stride_x
      before: out_pad_left
      after: out_pad_right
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
  - id: out-shape
    summary: out_shape is the output's shape. MLIR writes -1 for a size that it leaves to the output's type.
    clause: Arguments
    breach: invalid
    after: output-size
    each: given, size in zip(out_shape, [N, OH, OW, OC])
    require: given == -1 or (given >= 1 and given == size)
    message: out_shape is {out_shape}, but the output has the shape {[N, OH, OW, OC]}
    help: Make out_shape repeat the output's shape.
    passes: {out_shape: [-1, 19, 19, -1]}
    fails:
      - {out_shape: [1, 18, 19, 6]}
      - {out_shape: [1, 19, 19, 7]}
      - {out_shape: [-2, 19, 19, 6]}
      - {flags: --profile dialect, input: "*x_", output: "*x_", out_shape: [0, 19, 19, 6]}
  - amends: stride-positive
    passes: {stride: [1, 1], output: 1x11x11x6x_, out_shape: [1, 11, 11, 6]}
  - amends: output-not-empty
    passes: {input: 1x2x9x3x_, out_pad: [-2, -2, 0, 0], out_shape: [1, 1, 19, 6], output: 1x1x19x6x_}
  - amends: output-size
    passes: [{}, {flags: --profile dialect, output: "*x_"}]
    fails:
      - {output: 1x18x19x6x_}
      - {output: 1x19x20x6x_}
      - {flags: --profile dialect, output: "*x_", out_shape: [1, 18, 19, 6]}
      - {flags: --profile dialect, output: "*x_", out_shape: [1, 19, 18, 6]}
fixes:
  crop:
    build:
      larger:
        like: this
        out_pad: allowed
        out_shape: >-
          [size if size == -1 else size + more
           for size, more in zip(out_shape, [0, rest[0] + rest[1], rest[2] + rest[3], 0])]
      output: {op: SLICE, input1: larger, start: corner, size: sizes}
    example: {out_pad: [-4, -1, 1, -5], out_shape: [-1, 14, 15, 6], output: 1x14x15x6x_}
# As for the other convolutions.
upgrade:
  - when: out_t == 'f32' and in_t in ['f16', 'bf16']
    build:
      wide_input: {op: CAST, input: input, output_type: f32}
      wide_weight: {op: CAST, input: weight, output_type: f32}
      output: {like: this, input: wide_input, weight: wide_weight}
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
  - build:
      output: {like: this, acc_type: "'f32' if is_float(output.element) else output.element"}
example: {out_shape: [1, 19, 19, 6], input_zp: null, weight_zp: null, written_as: {quantization_info: conv_quant}}
