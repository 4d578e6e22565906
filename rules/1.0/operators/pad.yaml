format: 1
op: PAD
summary: Surrounds a tensor with a constant.
extends: same-rank
traits: [moves-data]
inputs:
  input1: {type: in_out_t, min_rank: 1}
  padding: {type: shape, constant: unless EXT-DYNAMIC}
  pad_const: {type: in_out_t, shape: [1], constant: unless EXT-DYNAMIC}
outputs:
  output: {type: in_out_t, min_rank: 1}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bool, needs: PRO-INT or PRO-FP}
  - {in_out_t: [i8, i16, i32], needs: PRO-INT}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: fp8e4m3, needs: EXT-FP8E4M3}
  - {in_out_t: fp8e5m2, needs: EXT-FP8E5M2}
let:
  amounts: padding.values
  padded: "[amounts[2 * d] + size + amounts[2 * d + 1] for d, size in enumerate(input_shape)]"
  keeps_channels: amounts[-2:] == [0, 0]
checks:
  - id: padding-length
    summary: The padding has two entries for each dimension.
    clause: Arguments
    breach: invalid
    require: padding.size == 2 * rank
    message: the padding has {padding.size} entries, but rank {rank} needs {2 * rank}
    help: Give the amount before and after for each dimension, outermost first.
    fails:
      - {padding: "shape = [1, 1]"}
      - {padding: [0, 0, 1, 1, 0]}
      - {flags: --profile dialect, input1: "*x_", padding: [1, 1]}
      - {flags: --profile dialect, output: "*x_", padding: [1, 1]}
  - id: padding-not-negative
    summary: Padding is not negative.
    clause: ERROR_IF
    breach: invalid
    require: min(amounts) >= 0
    message: the padding is {amounts}, but must be at least 0
    help: Crop with a SLICE instead.
    fails: {padding: "shape = [0, 0, -1, 3]"}
  - id: output-shape
    summary: Each of the output's sizes is the input's plus the padding.
    clause: ERROR_IF
    breach: invalid
    after: [output-rank, padding-length, padding-not-negative]
    require: output.shape == padded
    message: the output has the shape {output.shape}, but {input1.shape} padded by {amounts} is {padded}
    help: Give the output that shape.
    passes: [{}, {padding: [1, 2, 4, 8], output: 5x15x_}]
    fails: {output: 2x4x_}
  - id: output-too-small
    summary: The output has room for the padding and for one element of a dynamic input.
    clause: ERROR_IF
    breach: invalid
    each: d in [d for d, size in enumerate(input_shape) if not known(size)]
    require: output.shape[d] > amounts[2 * d] + amounts[2 * d + 1]
    message: >-
      the output's size in dimension {d} is {output.shape[d]}, but the padding alone takes
      {amounts[2 * d] + amounts[2 * d + 1]}
    help: Give the output the input's size plus the padding, or a dynamic size.
    passes: {flags: --profile dialect, input1: "?x?x_", padding: [0, 1, 2, 3], output: 2x6x_}
    fails: {flags: --profile dialect, input1: "?x?x_", padding: [0, 1, 2, 3], output: 2x5x_}
fixes:
  crop:
    for: padding-not-negative
    summary: Negative padding crops, as in PyTorch, and becomes a SLICE.
    safety: safe
    let:
      ends: "[amounts[2 * d:2 * d + 2] for d in range(rank)]"
      kept: "[size + min(end[0], 0) + min(end[1], 0) for size, end in zip(input1.shape, ends)]"
      added: "[[max(before, 0), max(after, 0)] for before, after in ends]"
    # A dynamic size can be sliced only up to its end.
    when: >-
      len(amounts) == 2 * rank and all(size >= 1 if known(size) else end[1] >= 0 for size, end in zip(kept, ends))
    build:
      cropped:
        op: SLICE
        input1: input1
        start: "[max(-before, 0) for before, after in ends]"
        size: sizes_or_placeholders(kept)
      # Before LLVM 20, the padding was a tensor.
      as_shape: {op: CONST_SHAPE, values: flattened(added)}
      filled: {like: this, input1: cropped, padding: as_shape if padding.element == 'index' else added}
      output: filled if max(amounts) > 0 else cropped
    example: [{padding: [1, -1, -2, 3], output: 2x4x_}, {padding: [0, 0, -1, -1], output: 2x1x_}]
  scale-first:
    summary: TOSA does not pad i48 with 0, so the RESCALE that follows goes first, and its zero point is the padding.
    when: >-
      output.element == 'i48' and user == 'RESCALE' and same_value(user.input, output)
      and (not user.per_channel or keeps_channels) and pad_const.value == 0
    build:
      output: {like: this, input1: {op: RESCALE, like: user, input: input1}, pad_const: user.output_zp}
    example: |
      // flags: --extension int16
      func.func @main(%x: tensor<2x3xi48>) -> tensor<3x3xi8> {
        %padding = tosa.const_shape {values = dense<[1, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
        %zero = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
        %moved = tosa.pad %x, %padding, %zero : (tensor<2x3xi48>, !tosa.shape<4>, tensor<1xi48>) -> tensor<3x3xi48>
        %m = "tosa.const"() <{values = dense<16384> : tensor<1xi16>}> : () -> tensor<1xi16>
        %s = "tosa.const"() <{values = dense<14> : tensor<1xi8>}> : () -> tensor<1xi8>
        %in_zp = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
        %out_zp = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
        %y = tosa.rescale %moved, %m, %s, %in_zp, %out_zp
          {scale32 = false, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
          : (tensor<3x3xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi8>) -> tensor<3x3xi8>
        return %y : tensor<3x3xi8>
      }
range: hull([input1.range, pad_const.range])
computes: padded_with(input1, amounts, pad_const)
example: {input1: 2x3x_, padding: "shape = [0, 0, 1, 1]", pad_const: 1x_ = 0, output: 2x5x_}
