format: 1
# The TFLite converter writes a leaky ReLU as the greater of two RESCALEs to i32, or for a slope above 1 the lesser.
let:
  choice: input.producer
  branches: "[choice.input1.producer, choice.input2.producer]"
  x: branches[0].input
checks:
  - id: ethos-u55/wide-leaky-relu
    severity: note
    summary: A leaky ReLU of i8 is a TABLE. Vela stores each of the converter's steps in i32.
    clause: Vela's compiler
    breach: unsupported
    when: in_t == 'i32' and choice in ['MAXIMUM', 'MINIMUM'] and branches == ['RESCALE', 'RESCALE']
    let:
      is_leaky_relu: >-
        same_value(x, branches[1].input) and input.users == ['RESCALE'] and x.storage == 'i8' and out_t == 'i8'
        and not (per_channel or output_unsigned or any(each.per_channel or each.input_unsigned for each in branches))
    require: not is_leaky_relu
    message: this RESCALE ends a leaky ReLU of i8, for which Vela stores three tensors of i32
    help: Replace it with a TABLE.
    passes: |
      !narrow = tensor<256xi8>
      !wide = tensor<256xi32>
      func.func @main(%x: !narrow, %other: !narrow) -> !narrow {
        %one = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
        %m = "tosa.const"() <{values = dense<1342177280> : tensor<1xi32>}> : () -> tensor<1xi32>
        %s30 = "tosa.const"() <{values = dense<30> : tensor<1xi8>}> : () -> tensor<1xi8>
        %s33 = "tosa.const"() <{values = dense<33> : tensor<1xi8>}> : () -> tensor<1xi8>
        %x_zp = "tosa.const"() <{values = dense<-5> : tensor<1xi8>}> : () -> tensor<1xi8>
        %y_zp = "tosa.const"() <{values = dense<20> : tensor<1xi8>}> : () -> tensor<1xi8>
        %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
        %kept = tosa.rescale %x, %m, %s30, %x_zp, %zero {per_channel = false, scale32 = true,
          rounding_mode = DOUBLE_ROUND, input_unsigned = false, output_unsigned = false}
          : (!narrow, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> !wide
        %sloped = tosa.rescale %other, %m, %s33, %x_zp, %zero {per_channel = false, scale32 = true,
          rounding_mode = DOUBLE_ROUND, input_unsigned = false, output_unsigned = false}
          : (!narrow, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> !wide
        %chosen = tosa.maximum %kept, %sloped : (!wide, !wide) -> !wide
        %y = tosa.rescale %chosen, %one, %s30, %zero, %y_zp {per_channel = false, scale32 = true,
          rounding_mode = DOUBLE_ROUND, input_unsigned = false, output_unsigned = false}
          : (!wide, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> !narrow
        return %y : !narrow
      }
    fails: [rescale %other, rescale %x]
    more_examples: examples/leaky-relu.yaml
    fix:
      summary: A leaky ReLU of i8 becomes a TABLE.
      safety: safe
      when: not x.is_quantized and not output.is_quantized
      message: replaced a leaky ReLU with a TABLE
      help: replaces the leaky ReLU with a TABLE, which gives the same result for every input
      build:
        # The same steps, taken on each of the 256 inputs, give the table.
        levels: {op: CONST, values: "range(-128, 128)", output_type: i8}
        first: {op: RESCALE, like: "branches[0]", input: levels}
        second: {op: RESCALE, like: "branches[1]", input: levels}
        greater: {op: MAXIMUM, input1: first, input2: second}
        lesser: {op: MINIMUM, input1: first, input2: second}
        entries: {like: this, input: greater if choice == 'MAXIMUM' else lesser}
        output: {op: TABLE, input1: x, table: {op: CONST, values: entries}}
