format: 1
op: RESHAPE
# The TFLite converter raises the rank of a broadcast input after it has scaled it.
let:
  scaling: input1.producer
checks:
  - id: ethos-u/reshaped-rescale
    severity: note
    summary: >-
      No RESHAPE stands between an ADD or a SUB and the RESCALE that widens its input. Vela would fuse the RESCALE
      of neither input, and store each step in i32.
    clause: Vela's compiler
    breach: unsupported
    when: in_out_t == 'i32' and scaling == 'RESCALE' and input1.users == ['RESHAPE'] and len(output.users) > 0
    let:
      feeds_sum: >-
        all(user in ['ADD', 'SUB'] or user == 'RESCALE' and user.output.users in [['ADD'], ['SUB']] for user in output.users)
      widens: scaling.in_t in ['i8', 'i16'] or scaling.input.producer == 'RESCALE'
    require: scaling.per_channel or not (widens and feeds_sum)
    message: this RESHAPE stands between a RESCALE and a sum, so Vela cannot fuse them, and stores each step in i32
    help: Put the RESHAPE before the RESCALE.
    passes: |
      func.func @main(%x: tensor<4xi8>, %y: tensor<3x4xi32>) -> tensor<3x4xi32> {
        %m = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
        %s = "tosa.const"() <{values = dense<11> : tensor<1xi8>}> : () -> tensor<1xi8>
        %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
        %shape = tosa.const_shape {values = dense<[1, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
        %wide = tosa.rescale %x, %m, %s, %s, %zero {scale32 = true, rounding_mode = DOUBLE_ROUND,
          per_channel = false, input_unsigned = false, output_unsigned = false}
          : (tensor<4xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<4xi32>
        %row = tosa.reshape %wide, %shape : (tensor<4xi32>, !tosa.shape<2>) -> tensor<1x4xi32>
        %sum = tosa.maximum %y, %row : (tensor<3x4xi32>, tensor<1x4xi32>) -> tensor<3x4xi32>
        return %sum : tensor<3x4xi32>
      }
    fails: [maximum, add]
    more_examples: examples/reshaped-rescale.yaml
    fix:
      summary: A RESHAPE between a RESCALE and an ADD or a SUB goes before the RESCALE.
      safety: safe
      message: moved a RESHAPE before its RESCALE
      help: moves it before the RESCALE
      build:
        output: {op: RESCALE, like: scaling, input: {like: this, input1: scaling.input}}
