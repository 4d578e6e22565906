format: 1
op: PAD
# Without pad_const, MLIR pads with the zero point.
inputs:
  padding: {type: integers, constant: unless DYNAMIC-SIZES}
  pad_const: {type: in_out_t, shape: [], optional: true, constant: unless DYNAMIC-SIZES}
attributes:
  # Snapshots of LLVM after release 20 have plain attributes in place of quantization_info.
  input_zp: {kind: int, spelled: [quantization_info.input_zp, input_zp], default: 0}
types:
  - {in_out_t: [f32, f16, bf16], needs: MI or MT}
  - {in_out_t: [bool, i8, i16, i32]}
let:
  # LLVM 20 writes a shape, which is flat.
  padding_shape: "[2 * rank] if padding.element == 'index' else [rank, 2]"
checks:
  - amends: padding-length
    require: padding.shape == padding_shape
    message: the padding has the shape {padding.shape}, but rank {rank} needs {padding_shape}
    passes: [{}, {padding: "shape = [0, 0, 1, 1]"}, {input1: 3x_, padding: "shape = [1, 1]", output: 5x_}]
    fails: {padding: "4x_ = [0, 0, 1, 1]"}
  - amends: padding-not-negative
    fails: {padding: "2x2x_ = [[0, 0], [-1, 3]]"}
  - amends: output-too-small
    passes: {flags: --profile dialect, input1: "2x?x_", output: 2x3x_}
    fails: {flags: --profile dialect, input1: "2x?x_", output: 2x2x_}
  - id: zero-point-range
    summary: A zero point that is padded with is a value of the input's type.
    clause: Arguments
    breach: invalid
    when: len(inputs) == 2 and is_integer(in_out_t)
    require: fits(input_zp, input1.storage)
    message: input_zp is {input_zp}, but {input1.storage} holds {limits(input1.storage)}
    help: Check whether the data is unsigned; an unsigned zero point is 128 above the signed one.
    passes:
      - {in_out_t: i8, pad_const: null, input_zp: 127}
      - {in_out_t: i8, input_zp: 128}
      - {in_out_t: f16, pad_const: null, input_zp: 100000}
    fails: {in_out_t: i8, pad_const: null, input_zp: 128}
  - amends: output-shape
    passes: {padding: "2x2x_ = [[1, 2], [4, 8]]", output: 5x15x_}
upgrade:
  build:
    given: {op: RESHAPE, input1: pad_const, shape: [1]}
    output: {like: this, pad_const: given if len(inputs) == 3 else input_zp if is_integer(in_out_t) else 0}
  example: [{pad_const: _ = 7}, {in_out_t: i8, pad_const: null, input_zp: -5}, {in_out_t: bool, pad_const: null}]
range: hull([input1.range, pad_const.range if len(inputs) == 3 else [input_zp, input_zp] if is_integer(in_out_t) else [0, 0]])
example: {padding: "2x2x_ = [[0, 0], [1, 1]]", pad_const: _ = 0, written_as: {quantization_info: pad_quant}}
