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
    when: is_mask and input.is_constant
    build:
      output: {op: CONST, values: output}
    example: {in_t: bool, out_t: i8, input: "2x3x_ = [[0, 1, 1], [1, 0, 0]]"}
  clamped-difference:
    for: target/forbidden-type
    summary: A comparison becomes the difference of its inputs in i32, clamped to 0 or 1, where that cannot overflow.
    safety: safe
    let:
      p: test.input1
      q: test.input2
      may_overflow: not fits(p.low - q.high, 'i32') or not fits(p.high - q.low, 'i32')
      # Beyond the other's range, an input compares as it does just outside that.
      bounds: "[[max(a.low, b.low - 1), min(a.high, b.high + 1)] for a, b in [[p, q], [q, p]]]"
      is_comparison: is_mask and test in ['EQUAL', 'GREATER', 'GREATER_EQUAL']
    when: >-
      is_comparison and p.storage in ['i8', 'i16', 'i32'] and not p.is_quantized and not q.is_quantized
      and fits(bounds[0][0] - bounds[1][1], 'i32') and fits(bounds[0][1] - bounds[1][0], 'i32')
    otherwise: "{'the difference of the compared values may overflow' if is_comparison else ''}"
    build:
      wide: {op: CAST, each: "x in [p, q]", input: x, output_type: i32, if_needed: true}
      clamped:
        op: MINIMUM
        each: x, ends in zip(wide, bounds)
        input1: {op: MAXIMUM, input1: x, input2: "ends[0]"}
        input2: ends[1]
      difference:
        op: SUB
        fold: "[new if may_overflow and x.range != ends else x for x, new, ends in zip(wide, clamped, bounds)]"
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
  not-zero:
    for: target/forbidden-type
    summary: A mask that is a CAST of integers becomes their sign, squared.
    safety: safe
    when: is_mask and test == 'CAST' and test.input.storage in ['i8', 'i16', 'i32'] and not test.input.is_quantized
    build:
      wide: {op: CAST, input: test.input, output_type: i32, if_needed: true}
      sign: {op: MINIMUM, input1: {op: MAXIMUM, input1: wide, input2: -1}, input2: 1}
      output: {op: CAST, input: {op: MUL, input1: sign, input2: sign, shift: 0}, output_type: out_t, if_needed: true}
    example: |
      func.func @main(%x: tensor<256xi8>) -> tensor<256xi8> {
        %test = tosa.cast %x : (tensor<256xi8>) -> tensor<256xi1>
        %y = tosa.cast %test : (tensor<256xi1>) -> tensor<256xi8>
        return %y : tensor<256xi8>
      }
  logic:
    for: target/forbidden-type
    summary: Logical operators on such masks become SUB, MINIMUM and MAXIMUM.
    safety: safe
    when: is_mask and test in ['LOGICAL_NOT', 'LOGICAL_AND', 'LOGICAL_OR', 'LOGICAL_XOR']
    build:
      masks: {op: CAST, each: source in input.sources, input: source, output_type: i32}
      opposite: {op: SUB, input1: 1, input2: "masks[0]"}
      both: {op: MINIMUM, fold: masks}
      either: {op: MAXIMUM, fold: masks}
      just_one: {op: SUB, input1: either, input2: both}
      mask: >-
        opposite if test == 'LOGICAL_NOT' else both if test == 'LOGICAL_AND' else either if test == 'LOGICAL_OR'
        else just_one
      output: {op: CAST, input: mask, output_type: out_t, if_needed: true}
    example: |
      !mask = tensor<256xi1>
      func.func @main(%x: tensor<256xi8>) -> tensor<256xi8> {
        %wide = tosa.cast %x : (tensor<256xi8>) -> tensor<256xi32>
        %low = "tosa.const"() <{values = dense<-60> : tensor<1xi32>}> : () -> tensor<1xi32>
        %high = "tosa.const"() <{values = dense<60> : tensor<1xi32>}> : () -> tensor<1xi32>
        %is_low = tosa.equal %wide, %low : (tensor<256xi32>, tensor<1xi32>) -> !mask
        %is_above = tosa.greater %wide, %low : (tensor<256xi32>, tensor<1xi32>) -> !mask
        %is_high = tosa.greater %wide, %high : (tensor<256xi32>, tensor<1xi32>) -> !mask
        %either = tosa.logical_or %is_low, %is_above : (!mask, !mask) -> !mask
        %between = tosa.logical_xor %either, %is_high : (!mask, !mask) -> !mask
        %test = tosa.logical_not %between : (!mask) -> !mask
        %y = tosa.cast %test : (!mask) -> tensor<256xi8>
        return %y : tensor<256xi8>
      }
  moved-mask:
    for: target/forbidden-type
    summary: Such a mask is moved as i8. REDUCE_ANY and REDUCE_ALL of it become REDUCE_MAX and REDUCE_MIN.
    safety: safe
    when: is_mask and test in ['CONCAT', 'RESHAPE', 'REVERSE', 'SLICE', 'TILE', 'TRANSPOSE', 'REDUCE_ANY', 'REDUCE_ALL']
    build:
      masks:
        op: CAST
        each: source in input.sources if test == 'CONCAT' else input.sources[:1]
        input: source
        output_type: i8
      joined: {op: CONCAT, like: test, input1: masks}
      reshaped: {op: RESHAPE, like: test, input1: "masks[0]"}
      reversed: {op: REVERSE, like: test, input1: "masks[0]"}
      part: {op: SLICE, like: test, input1: "masks[0]"}
      repeated: {op: TILE, like: test, input1: "masks[0]"}
      permuted: {op: TRANSPOSE, like: test, input1: "masks[0]"}
      some: {op: REDUCE_MAX, input: "masks[0]", axis: test.axis}
      every: {op: REDUCE_MIN, input: "masks[0]", axis: test.axis}
      mask: >-
        joined if test == 'CONCAT' else reshaped if test == 'RESHAPE' else reversed if test == 'REVERSE'
        else part if test == 'SLICE' else repeated if test == 'TILE' else permuted if test == 'TRANSPOSE'
        else some if test == 'REDUCE_ANY' else every
      output: {op: CAST, input: mask, output_type: out_t, if_needed: true}
    example: |
      func.func @main(%x: tensor<16x2xi8>) -> (tensor<1x16xi8>, tensor<16x2xi32>) {
        %limit = "tosa.const"() <{values = dense<0> : tensor<1x1xi32>}> : () -> tensor<1x1xi32>
        %wide = tosa.cast %x : (tensor<16x2xi8>) -> tensor<16x2xi32>
        %test = tosa.greater %wide, %limit : (tensor<16x2xi32>, tensor<1x1xi32>) -> tensor<16x2xi1>
        %some = tosa.reduce_any %test {axis = 1 : i32} : (tensor<16x2xi1>) -> tensor<16x1xi1>
        %every = tosa.reduce_all %test {axis = 1 : i32} : (tensor<16x2xi1>) -> tensor<16x1xi1>
        %row = tosa.transpose %some {perms = array<i32: 1, 0>} : (tensor<16x1xi1>) -> tensor<1x16xi1>
        %joined = tosa.concat %some, %every {axis = 1 : i32} : (tensor<16x1xi1>, tensor<16x1xi1>) -> tensor<16x2xi1>
        %y = tosa.cast %row : (tensor<1x16xi1>) -> tensor<1x16xi8>
        %z = tosa.cast %joined : (tensor<16x2xi1>) -> tensor<16x2xi32>
        return %y, %z : tensor<1x16xi8>, tensor<16x2xi32>
      }
