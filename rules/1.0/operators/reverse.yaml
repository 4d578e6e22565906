format: 1
op: REVERSE
summary: Reverses the order along an axis.
extends: axis
traits: [moves-data]
inputs:
  input1: {type: in_out_t, shape: S, min_rank: 1}
outputs:
  output: {type: in_out_t, shape: S, min_rank: 1}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bool, needs: PRO-INT or PRO-FP}
  - {in_out_t: [i8, i16, i32], needs: PRO-INT}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: fp8e4m3, needs: EXT-FP8E4M3}
  - {in_out_t: fp8e5m2, needs: EXT-FP8E5M2}
let:
  rank: first_known([input1.rank, output.rank])
checks:
  - amends: axis-in-range
    fails:
      - {axis: 2}
      - {flags: --profile dialect, input1: "*x_", axis: 2}
      - {flags: --profile dialect, output: "*x_", axis: 2}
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
      and (not user.per_channel or axis < rank - 1)
    message: moved RESCALE before the {op} of i48
    help: moves the RESCALE after it to before it
    build:
      output: {like: this, input1: {op: RESCALE, like: user, input: input1}}
    example: |
      // flags: --extension int16
      func.func @main(%x: tensor<2x3xi48>) -> tensor<2x3xi8> {
        %moved = tosa.reverse %x {axis = 1 : i32} : (tensor<2x3xi48>) -> tensor<2x3xi48>
        %m = "tosa.const"() <{values = dense<16384> : tensor<1xi16>}> : () -> tensor<1xi16>
        %s = "tosa.const"() <{values = dense<14> : tensor<1xi8>}> : () -> tensor<1xi8>
        %in_zp = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
        %out_zp = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
        %y = tosa.rescale %moved, %m, %s, %in_zp, %out_zp
          {scale32 = false, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
          : (tensor<2x3xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi8>) -> tensor<2x3xi8>
        return %y : tensor<2x3xi8>
      }
computes: flipped(input1, axis)
range: input1.range
example: {input1: 2x3x_, axis: 1, output: 2x3x_}
