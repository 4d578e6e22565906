format: 1
op: GREATER
summary: Whether one tensor's elements exceed another's.
extends: [broadcast, narrow-integers]
traits: [compares, elementwise]
inputs:
  input1: {type: in_t}
  input2: {type: in_t}
outputs:
  output: {type: out_t}
types:
  - {in_t: [f32, f16], out_t: bool, needs: PRO-FP}
  - {in_t: bf16, out_t: bool, needs: EXT-BF16}
  - {in_t: i32, out_t: bool, needs: PRO-INT}
fixes:
  logical:
    for: type/unsupported
    summary: GREATER of bool becomes LOGICAL_AND with a LOGICAL_NOT.
    safety: safe
    when: in_t == 'bool'
    build:
      output: {op: LOGICAL_AND, input1: input1, input2: {op: LOGICAL_NOT, input1: input2}}
    example: {in_t: bool, out_t: bool}
  sign-test:
    for: [type/i64, type/needs-extension]
    prepares: true
    summary: >-
      Before i64 is narrowed, torch-mlir's `0 > x * c` in a floor division compares the signs of x and c, since the product
      overflows i32 long before x does.
    let: {x: "input2.sources[0]", c: "input2.sources[1]"}
    when: in_t == 'i64' and input2.producer == 'MUL' and input2.sources[2].value == 0 and input1.range == [0, 0]
    message: compared the signs of two factors in place of their product, which could overflow
    build:
      x_below: {op: GREATER, input1: input1, input2: x}
      x_above: {op: GREATER, input1: x, input2: input1}
      c_below: {op: GREATER, input1: input1, input2: c}
      c_above: {op: GREATER, input1: c, input2: input1}
      first: {op: LOGICAL_AND, input1: x_below, input2: c_above}
      second: {op: LOGICAL_AND, input1: x_above, input2: c_below}
      either: {op: LOGICAL_OR, input1: first, input2: second}
      output: x_below if c.low > 0 and known(output.shape) and x_below.shape == output.shape else either
    example: |
      func.func @main(%x: tensor<4xi64>, %c: tensor<4xi64>) -> tensor<4xi1> {
        %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
        %zero = "tosa.const"() <{values = dense<0> : tensor<1xi64>}> : () -> tensor<1xi64>
        %product = tosa.mul %x, %c, %shift : (tensor<4xi64>, tensor<4xi64>, tensor<1xi8>) -> tensor<4xi64>
        %y = tosa.greater %zero, %product : (tensor<1xi64>, tensor<4xi64>) -> tensor<4xi1>
        return %y : tensor<4xi1>
      }
computes: held([a > b for a, b in aligned(operands)], out_t)
example: {input1: 2x3x_, input2: 1x3x_, output: 2x3x_}
