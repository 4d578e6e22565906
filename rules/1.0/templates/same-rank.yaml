format: 1
# An output with its input's rank.
parameters:
  keeps_channels: {summary: Whether each element keeps its index along the last dimension.}
  input1: {summary: The input.}
  output: {summary: The result.}
let:
  rank: first_known([input1.rank, output.rank])
  ranked_side: "'input' if known(input1.rank) else 'output'"
  input_shape: with_rank(input1.shape, rank)
checks:
  - id: output-rank
    summary: The output has the input's rank.
    clause: ERROR_IF
    breach: invalid
    require: output.rank == input1.rank
    message: the output has rank {output.rank}, but must have the input's, {input1.rank}
    help: Only RESHAPE changes the rank.
    fails: [{output: 6x_}, {output: 1x2x3x_}]
fixes:
  scale-first:
    for: type/unsupported
    summary: TOSA does not move i48, so the RESCALE that follows goes first.
    safety: safe
    replaces_user: true
    let:
      user: output.users[0]
    when: >-
      output.element == 'i48' and user == 'RESCALE' and same_value(user.input, output)
      and (not user.per_channel or keeps_channels)
    message: moved RESCALE before the {op} of i48
    help: moves the RESCALE after it to before it
    build:
      output: {like: this, input1: {op: RESCALE, like: user, input: input1}}
    example: |
      // flags: --extension int16
      func.func @main(%x: tensor<2x3xi48>) -> tensor<3x2xi8> {
        %moved = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<2x3xi48>) -> tensor<3x2xi48>
        %m = "tosa.const"() <{values = dense<16384> : tensor<1xi16>}> : () -> tensor<1xi16>
        %s = "tosa.const"() <{values = dense<14> : tensor<1xi8>}> : () -> tensor<1xi8>
        %in_zp = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
        %out_zp = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
        %y = tosa.rescale %moved, %m, %s, %in_zp, %out_zp
          {scale32 = false, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
          : (tensor<3x2xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi8>) -> tensor<3x2xi8>
        return %y : tensor<3x2xi8>
      }
