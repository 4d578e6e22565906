format: 1
op: CONCAT
summary: Joins tensors along an axis.
extends: axis
traits: [moves-data]
inputs:
  input1: {type: in_out_t, min_rank: 1, list: true}
outputs:
  output: {type: in_out_t, min_rank: 1}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bool, needs: PRO-INT or PRO-FP}
  - {in_out_t: [i8, i32], needs: PRO-INT}
  - {in_out_t: i16, needs: EXT-INT16}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: fp8e4m3, needs: EXT-FP8E4M3}
  - {in_out_t: fp8e5m2, needs: EXT-FP8E5M2}
let:
  rank: first_known([operand.rank for operand in inputs + outputs])
  first: common_shape([part.shape for part in input1])
  shares: "[part.shape[axis] for part in input1]"
  whole: first[:axis] + [sum(shares)] + first[axis + 1:]
limits:
  MAX_TENSOR_LIST_SIZE: len(input1)
checks:
  - id: has-inputs
    summary: There is at least one input.
    clause: ERROR_IF
    breach: invalid
    require: len(input1) > 0
    message: the list of inputs is empty, but must hold at least one tensor
    help: Remove the operator.
    passes: {input1: [2x7x_]}
    fails: {input1: []}
  - id: ranks-match
    summary: All inputs have the same rank.
    clause: ERROR_IF
    breach: invalid
    after: has-inputs
    each: part in input1[1:]
    require: part.rank == rank
    let:
      ranked_part: "[other for other in input1 if known(other.rank)][0]"
    message: "{part.name} has rank {part.rank} and {ranked_part.name} has rank {rank}, but they must be equal"
    help: Reshape the inputs to one rank.
    fails:
      - {input1: [2x3x_, 8x_]}
      - {input1: [2x3x_, 2x4x1x_]}
      - {flags: --profile dialect, input1: ["*x_", 2x3x_, 8x_], output: "*x_"}
  - id: sizes-match
    summary: The inputs differ only along the axis.
    clause: ERROR_IF
    breach: invalid
    after: [axis-in-range, ranks-match]
    each: part in input1[1:]
    require: part.shape[:axis] == first[:axis] and part.shape[axis + 1:] == first[axis + 1:]
    let:
      others_have: "'input1[0] has' if known(input1[0].shape) else 'those before it have'"
    message: "{part.name} has the shape {part.shape} and {others_have} {first}, but only axis {axis} may differ"
    help: Pad, slice or tile the inputs to agree; CONCAT does not broadcast.
    passes: {input1: [2x3x5x_, 2x4x5x_], output: 2x7x5x_}
    fails:
      - {input1: [2x3x_, 1x4x_]}
      - {input1: [2x3x5x_, 2x4x6x_], output: 2x7x5x_}
      - {flags: --profile dialect, input1: ["?x1x_", 2x1x_, 3x1x_], output: "?x3x_"}
  - id: output-shape
    summary: The output's size along the axis is the sum of the inputs'.
    clause: ERROR_IF
    breach: invalid
    after: sizes-match
    require: output.shape == whole
    message: the output has the shape {output.shape}, but joining along axis {axis} gives {whole}
    help: Give the output that shape.
    fails: {output: 2x6x_}
  - id: output-too-small
    summary: Along the axis, the output has room for the static inputs and for one element of each dynamic one.
    clause: ERROR_IF
    breach: invalid
    when: not known(shares)
    require: output.shape[axis] >= sum(first_known([share, 1]) for share in shares)
    message: the output's size along axis {axis} is {output.shape[axis]}, too small for inputs of the sizes {shares}
    help: Give the output the sum of the inputs' sizes, or a dynamic size.
    passes: {flags: --profile dialect, input1: ["2x?x_", 2x4x_], output: 2x5x_}
    fails:
      - {flags: --profile dialect, input1: ["2x?x_", 2x4x_], output: 2x4x_}
      - {flags: --profile dialect, input1: ["*x_", "*x_"], output: 2x1x_}
fixes:
  drop-empty:
    for: tensor/size-below-one
    summary: An input with no elements along the axis is left out.
    safety: safe
    let:
      filled: "[part for part, share in zip(input1, shares) if not known(share) or share != 0]"
    when: 0 < len(filled) < len(input1)
    message: left the empty inputs out of a CONCAT
    help: leaves it out, since it adds nothing
    build:
      shorter: {like: this, input1: filled}
      output: filled[0] if len(filled) == 1 and same_type(filled[0], output) else shorter
    example: [{input1: [2x3x_, 2x0x_, 2x4x_]}, {input1: [2x0x_, 2x7x_]}]
  in-groups:
    for: level/max-tensor-list-size
    summary: A list past the level is joined in groups, and then the groups are.
    safety: safe
    let:
      most: MAX_TENSOR_LIST_SIZE
      groups: "[input1[i * most:(i + 1) * most] for i in range((len(input1) - 1) // most + 1)]"
    when: most >= 2
    build:
      parts: {like: this, each: group in groups, input1: group}
      output: {like: this, input1: "[part if len(group) > 1 else group[0] for group, part in zip(groups, parts)]"}
    example:
      - {input1: 65 of 2x1x_, output: 2x65x_}
      - {input1: 11 of 2x1x_, output: 2x11x_, profile: {limits: {MAX_TENSOR_LIST_SIZE: 3}}}
  scale-first:
    for: type/unsupported
    summary: TOSA does not move i48, so the RESCALE that follows goes first.
    safety: safe
    replaces_user: true
    let:
      user: output.users[0]
    when: >-
      output.element == 'i48' and user == 'RESCALE' and same_value(user.input, output)
      and (not user.per_channel or axis < rank - 1)
    message: moved RESCALE before the {op} of i48
    help: moves the RESCALE after it to before it
    build:
      scaled: {op: RESCALE, like: user, each: part in input1, input: part}
      output: {like: this, input1: scaled}
    example: |
      // flags: --extension int16
      func.func @main(%x: tensor<2x3xi48>) -> tensor<4x3xi8> {
        %moved = tosa.concat %x, %x {axis = 0 : i32} : (tensor<2x3xi48>, tensor<2x3xi48>) -> tensor<4x3xi48>
        %m = "tosa.const"() <{values = dense<16384> : tensor<1xi16>}> : () -> tensor<1xi16>
        %s = "tosa.const"() <{values = dense<14> : tensor<1xi8>}> : () -> tensor<1xi8>
        %in_zp = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
        %out_zp = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
        %y = tosa.rescale %moved, %m, %s, %in_zp, %out_zp
          {scale32 = false, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
          : (tensor<4x3xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi8>) -> tensor<4x3xi8>
        return %y : tensor<4x3xi8>
      }
computes: joined(input1, axis)
range: hull(part.range for part in input1)
example: {input1: [2x3x_, 2x4x_], axis: 1, output: 2x7x_}
