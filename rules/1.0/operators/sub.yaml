format: 1
op: SUB
summary: Subtracts one tensor from another.
extends: [broadcast, narrow-integers]
traits: [elementwise, subtracts]
inputs:
  input1: {type: in_out_t}
  input2: {type: in_out_t}
outputs:
  output: {type: in_out_t}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: i32, needs: PRO-INT or PRO-FP}
checks:
  - id: overflow
    summary: An integer result that constants decide fits its type.
    clause: REQUIRE
    breach: invalid
    after: broadcast
    when: is_integer(in_out_t) and input1.is_constant and input2.is_constant
    each: a, b in pairs(input1, input2)
    require: fits(a - b, in_out_t)
    message: SUB of the constants {a} and {b} overflows {in_out_t}
    help: Scale the constants down; TOSA neither wraps nor saturates here.
    passes:
      - {in_out_t: i32, input1: 2x3x_ = -2147483647, input2: 1x3x_ = 1}
      - {in_out_t: i32, input1: 2x3x_ = -2147483648}
      - {in_out_t: i32, input2: 1x3x_ = -2147483648}
      - {input1: 2x3x_ = -3.0e38, input2: 1x3x_ = 3.0e38}
    fails: {in_out_t: i32, input1: 2x3x_ = -2147483648, input2: 1x3x_ = 1}
let:
  # Each c for which this is x - x // c * c, a remainder.
  divisors: >-
    [c for q, c in [input2.sources[:2], input2.sources[1::-1]]
     if q.producer == 'INTDIV' and same_value(q.sources[0], input1) and same_value(q.sources[1], c)]
    if input2.producer == 'MUL' and in_out_t == 'i64' and input2.sources[2].value == 0 else []
range: >-
  product_range([-1, 1], divisors[0].range) if len(divisors) > 0
  else [input1.low - input2.high, input1.high - input2.low]
fixes:
  floor-remainder:
    for: [type/i64, type/needs-extension]
    prepares: true
    summary: >-
      Before i64 is narrowed, torch-mlir's `x - c * (x // c)` takes the truncated remainder and adds c, so that no product
      passes the ends of i32.
    let:
      products: "[input2.sources[:2], input2.sources[1::-1]] if input2.producer == 'MUL' else []"
      matches: >-
        [[q.sources[0], q.sources[1], q.sources[2], c] for q, c in products if q.producer == 'SELECT']
      rounds_down: matches[0][0]
      lowered: matches[0][1]
      quotient: matches[0][2]
      divisor: matches[0][3]
    when: >-
      in_out_t == 'i64' and len(matches) > 0 and input2.sources[2].value == 0
      and quotient.producer == 'INTDIV' and same_value(quotient.sources[0], input1) and same_value(quotient.sources[1], divisor)
      and lowered.producer == 'SUB' and same_value(lowered.sources[0], quotient) and lowered.sources[1].range == [1, 1]
    message: rewrote the remainder of a floor division so that it cannot overflow
    build:
      multiple: {op: MUL, input1: quotient, input2: divisor, shift: 0, output_type: i64}
      remainder: {op: SUB, input1: input1, input2: multiple}
      raised: {op: ADD, input1: remainder, input2: divisor}
      output: {op: SELECT, input1: rounds_down, input2: raised, input3: remainder}
    example: |
      func.func @main(%x: tensor<4xi64>, %down: tensor<4xi1>) -> tensor<4xi64> {
        %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
        %c = "tosa.const"() <{values = dense<7> : tensor<1xi64>}> : () -> tensor<1xi64>
        %one = "tosa.const"() <{values = dense<1> : tensor<1xi64>}> : () -> tensor<1xi64>
        %q = tosa.intdiv %x, %c : (tensor<4xi64>, tensor<1xi64>) -> tensor<4xi64>
        %less = tosa.sub %q, %one : (tensor<4xi64>, tensor<1xi64>) -> tensor<4xi64>
        %floor = tosa.select %down, %less, %q : (tensor<4xi1>, tensor<4xi64>, tensor<4xi64>) -> tensor<4xi64>
        %product = tosa.mul %c, %floor, %shift : (tensor<1xi64>, tensor<4xi64>, tensor<1xi8>) -> tensor<4xi64>
        %r = tosa.sub %x, %product : (tensor<4xi64>, tensor<4xi64>) -> tensor<4xi64>
        return %r : tensor<4xi64>
      }
computes: held([a - b for a, b in aligned(operands)], in_out_t)
example: {input1: 2x3x_, input2: 1x3x_, output: 2x3x_}
