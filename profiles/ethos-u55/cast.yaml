format: 1
# A CAST of bool on the Ethos-U55, which has no bool. Each fix works out the 0 or 1 in integers.
let:
  test: input.producer
  is_mask: in_t == 'bool' and out_t in ['i8', 'i16', 'i32'] and not output.is_quantized
fixes:
  constant-mask:
    for: target/forbidden-type
    summary: A constant mask is stored as integers.
    safety: safe
    when: is_mask and input.is_constant and known(input.values)
    build:
      output: {op: CONST, values: input, output_type: out_t}
    example: {in_t: bool, out_t: i8, input: "2x3x_ = [[0, 1, 1], [1, 0, 0]]"}
  clamped-difference:
    for: target/forbidden-type
    summary: A comparison of i32 becomes the difference of its inputs, clamped to 0 or 1, where that cannot overflow.
    safety: safe
    let:
      p: test.input1
      q: test.input2
      may_overflow: not fits(p.low - q.high, 'i32') or not fits(p.high - q.low, 'i32')
      # Beyond the other's range, an input compares as it does just outside that.
      bounds: "[[max(a.low, b.low - 1), min(a.high, b.high + 1)] for a, b in [[p, q], [q, p]]]"
      is_comparison: is_mask and test in ['EQUAL', 'GREATER', 'GREATER_EQUAL']
    when: >-
      is_comparison and p.storage == 'i32' and not p.is_quantized
      and fits(bounds[0][0] - bounds[1][1], 'i32') and fits(bounds[0][1] - bounds[1][0], 'i32')
    otherwise: "{'the difference of the compared values may overflow' if is_comparison else ''}"
    build:
      clamped:
        op: MINIMUM
        each: x, ends in zip([p, q], bounds)
        input1: {op: MAXIMUM, input1: x, input2: "ends[0]"}
        input2: ends[1]
      difference:
        op: SUB
        fold: "[new if may_overflow and x.range != ends else x for x, new, ends in zip([p, q], clamped, bounds)]"
      above: {op: MINIMUM, input1: {op: MAXIMUM, input1: difference, input2: 0}, input2: 1}
      # -1 where the first is less, and otherwise 0.
      below: {op: MAXIMUM, input1: {op: MINIMUM, input1: difference, input2: 0}, input2: -1}
      at_least: {op: ADD, input1: below, input2: 1}
      equal: {op: SUB, input1: at_least, input2: above}
      mask: above if test == 'GREATER' else at_least if test == 'GREATER_EQUAL' else equal
      output: {op: CAST, input: mask, output_type: out_t, if_needed: true}
    example: |
      func.func @main(%x: tensor<12xi32>) -> tensor<12xi32> {
        %limit = "tosa.const"() <{values = dense<-1> : tensor<1xi32>}> : () -> tensor<1xi32>
        %test = tosa.greater_equal %x, %limit : (tensor<12xi32>, tensor<1xi32>) -> tensor<12xi1>
        %y = tosa.cast %test : (tensor<12xi1>) -> tensor<12xi32>
        return %y : tensor<12xi32>
      }
  logic:
    for: target/forbidden-type
    summary: LOGICAL_NOT, LOGICAL_AND and LOGICAL_OR of such masks become SUB, MINIMUM and MAXIMUM, and a RESHAPE stays one.
    safety: safe
    when: is_mask and test in ['LOGICAL_NOT', 'LOGICAL_AND', 'LOGICAL_OR', 'RESHAPE']
    build:
      masks:
        op: CAST
        each: source in input.sources[:1] if test == 'RESHAPE' else input.sources
        input: source
        output_type: i32
      opposite: {op: SUB, input1: 1, input2: "masks[0]"}
      both: {op: MINIMUM, fold: masks}
      either: {op: MAXIMUM, fold: masks}
      reshaped: {op: RESHAPE, like: test, input1: "masks[0]"}
      mask: >-
        opposite if test == 'LOGICAL_NOT' else both if test == 'LOGICAL_AND' else either if test == 'LOGICAL_OR'
        else reshaped
      output: {op: CAST, input: mask, output_type: out_t, if_needed: true}
    example: |
      func.func @main(%x: tensor<12xi32>) -> tensor<12xi8> {
        %limit = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
        %is_one = tosa.equal %x, %limit : (tensor<12xi32>, tensor<1xi32>) -> tensor<12xi1>
        %is_above = tosa.greater %x, %limit : (tensor<12xi32>, tensor<1xi32>) -> tensor<12xi1>
        %either = tosa.logical_or %is_one, %is_above : (tensor<12xi1>, tensor<12xi1>) -> tensor<12xi1>
        %test = tosa.logical_not %either : (tensor<12xi1>) -> tensor<12xi1>
        %y = tosa.cast %test : (tensor<12xi1>) -> tensor<12xi8>
        return %y : tensor<12xi8>
      }
