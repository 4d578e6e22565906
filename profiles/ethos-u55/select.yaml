format: 1
# SELECT on the Ethos-U55, which lacks it.
let:
  test: input1.producer
fixes:
  # The TFLite converter writes SELECT(w >= 0, RESCALE(x), RESCALE(w * alpha)), where w is x less its zero point.
  prelu:
    for: [target/forbidden-operator, target/forbidden-type]
    summary: >-
      A PReLU becomes the sum of its two branches, of which each reads the input through a CLAMP to its own side of zero.
    safety: safe
    let:
      widening: test.input1.producer
      positive: input2.producer
      negative: input3.producer
      slope: negative.input.producer
      x: widening.input
      zero: widening.input_zero
      alphas: "[b for a, b in [slope.inputs[:2], slope.inputs[1::-1]] if same_value(a, test.input1)]"
    when: >-
      test == 'GREATER_EQUAL' and test.input2.range == [0, 0] and widening == positive == negative == 'RESCALE'
      and slope == 'MUL' and len(alphas) == 1 and in_out_t in ['i8', 'i16'] and x.storage in ['i8', 'i16']
      and widening.multiplier.value == 1 << widening.shift.value and widening.output_zero == 0
      and same_value(positive.input, x) and positive.input_zero == zero and positive.output_zero == negative.output_zero
      and not any(each.input_unsigned or each.output_unsigned for each in [widening, positive, negative])
      and x.shape == input3.shape == output.shape and not any(tensor.is_quantized for tensor in [x, output])
    message: replaced the SELECT of a PReLU with the sum of its two branches
    help: adds the two branches of this PReLU, after a CLAMP of each one's input
    build:
      upper: {op: CLAMP, input: x, min_val: zero, max_val: "limits(x.element)[1]"}
      lower: {op: CLAMP, input: x, min_val: "limits(x.element)[0]", max_val: zero}
      kept: {op: RESCALE, like: positive, input: upper}
      sloped: {op: MUL, like: slope, input1: {op: RESCALE, like: widening, input: lower}, input2: "alphas[0]"}
      scaled: {op: RESCALE, like: negative, input: sloped}
      # At each element, one of these is 0.
      centred:
        {op: RESCALE, each: "branch in [kept, scaled]", input: branch, input_zp: positive.output_zero, output_zp: 0,
         multiplier: [1 << 30], shift: [30], scale32: true, per_channel: false, rounding_mode: SINGLE_ROUND,
         input_unsigned: false, output_unsigned: false, output_type: i32}
      output:
        {op: RESCALE, input: {op: ADD, fold: centred}, input_zp: 0, output_zp: positive.output_zero,
         multiplier: [1 << 30], shift: [30], scale32: true, per_channel: false, rounding_mode: SINGLE_ROUND,
         input_unsigned: false, output_unsigned: false, output_type: in_out_t}
    example: |
      !narrow = tensor<64x4xi8>
      !wide = tensor<64x4xi32>
      func.func @main(%x: !narrow) -> !narrow {
        %x_zp = "tosa.const"() <{values = dense<-5> : tensor<1xi8>}> : () -> tensor<1xi8>
        %y_zp = "tosa.const"() <{values = dense<-20> : tensor<1xi8>}> : () -> tensor<1xi8>
        %alpha = "tosa.const"() <{values = dense<[[44, -122, 0, 127]]> : tensor<1x4xi32>}> : () -> tensor<1x4xi32>
        %limit = "tosa.const"() <{values = dense<0> : tensor<1x1xi32>}> : () -> tensor<1x1xi32>
        %one = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
        %m = "tosa.const"() <{values = dense<1300000000> : tensor<1xi32>}> : () -> tensor<1xi32>
        %s30 = "tosa.const"() <{values = dense<30> : tensor<1xi8>}> : () -> tensor<1xi8>
        %s37 = "tosa.const"() <{values = dense<37> : tensor<1xi8>}> : () -> tensor<1xi8>
        %s0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
        %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
        %w = tosa.rescale %x, %one, %s30, %x_zp, %zero {scale32 = true, rounding_mode = DOUBLE_ROUND,
          per_channel = false, input_unsigned = false, output_unsigned = false}
          : (!narrow, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> !wide
        %test = tosa.greater_equal %w, %limit : (!wide, tensor<1x1xi32>) -> tensor<64x4xi1>
        %sloped = tosa.mul %w, %alpha, %s0 : (!wide, tensor<1x4xi32>, tensor<1xi8>) -> !wide
        %negative = tosa.rescale %sloped, %m, %s37, %zero, %y_zp {scale32 = true, rounding_mode = DOUBLE_ROUND,
          per_channel = false, input_unsigned = false, output_unsigned = false}
          : (!wide, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> !narrow
        %positive = tosa.rescale %x, %m, %s30, %x_zp, %y_zp {scale32 = true, rounding_mode = DOUBLE_ROUND,
          per_channel = false, input_unsigned = false, output_unsigned = false}
          : (!narrow, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> !narrow
        %y = tosa.select %test, %positive, %negative : (tensor<64x4xi1>, !narrow, !narrow) -> !narrow
        return %y : !narrow
      }
  table:
    for: [target/forbidden-operator, target/forbidden-type]
    summary: A SELECT between an i8 tensor and numbers, by that tensor's own threshold, becomes a TABLE.
    safety: safe
    let:
      x: "[each.sources[0] for each in test.inputs if each.producer == 'CAST' and not each.is_constant][0]"
      levels: range(-128, 128)
      # For each level of x, the compared values and then the two to select from.
      columns: >-
        [levels if same_value(each, x) or each.producer == 'CAST' and same_value(each.sources[0], x)
         else [each.low if each.low == each.high else each.value for level in levels]
         for each in test.inputs + [input2, input3]]
      entries: >-
        [a if (p > q if test == 'GREATER' else p == q if test == 'EQUAL' else p >= q) else b
         for p, q, a, b in zip(columns[0], columns[1], columns[2], columns[3])]
    when: >-
      test in ['EQUAL', 'GREATER', 'GREATER_EQUAL'] and test.in_t == 'i32' and same_type(x, output) and in_out_t == 'i8'
      and not output.is_quantized and known(columns)
    build:
      output: {op: TABLE, input1: x, table: entries}
    example: |
      func.func @main(%x: tensor<256xi8>) -> tensor<256xi8> {
        %limit = "tosa.const"() <{values = dense<10> : tensor<1xi32>}> : () -> tensor<1xi32>
        %other = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
        %wide = tosa.cast %x : (tensor<256xi8>) -> tensor<256xi32>
        %test = tosa.greater %limit, %wide : (tensor<1xi32>, tensor<256xi32>) -> tensor<256xi1>
        %y = tosa.select %test, %other, %x : (tensor<256xi1>, tensor<1xi8>, tensor<256xi8>) -> tensor<256xi8>
        return %y : tensor<256xi8>
      }
  extreme:
    for: [target/forbidden-operator, target/forbidden-type]
    summary: A SELECT between the two tensors that it compares becomes a MAXIMUM or a MINIMUM.
    safety: safe
    let:
      takes_greater: same_value(input2, test.input1) and same_value(input3, test.input2)
      takes_lesser: same_value(input2, test.input2) and same_value(input3, test.input1)
    when: test in ['GREATER', 'GREATER_EQUAL'] and in_out_t == 'i32' and (takes_greater or takes_lesser)
    build:
      greater: {op: MAXIMUM, input1: input2, input2: input3}
      lesser: {op: MINIMUM, input1: input2, input2: input3}
      output: greater if takes_greater else lesser
    example: |
      !wide = tensor<12xi32>
      func.func @main(%x: !wide, %y: !wide) -> (!wide, !wide) {
        %test = tosa.greater %x, %y : (!wide, !wide) -> tensor<12xi1>
        %greater = tosa.select %test, %x, %y : (tensor<12xi1>, !wide, !wide) -> !wide
        %lesser = tosa.select %test, %y, %x : (tensor<12xi1>, !wide, !wide) -> !wide
        return %greater, %lesser : !wide, !wide
      }
  weighted-sum:
    for: [target/forbidden-operator, target/forbidden-type]
    summary: Any other SELECT by a constant mask or a comparison adds its inputs, after it multiplies each by 0 or 1.
    safety: safe
    when: >-
      in_out_t in ['i8', 'i16', 'i32'] and not output.is_constant and not any(x.is_quantized for x in inputs + outputs)
      and test != ''
    build:
      mask: {op: CAST, input: input1, output_type: i32}
      computed: {op: SUB, input1: 1, input2: mask}
      stored: {op: CONST, values: computed}
      opposite: stored if input1.is_constant else computed
      terms:
        op: MUL
        each: part, weight in [[input2, mask], [input3, opposite]]
        input1: {op: CAST, input: part, output_type: i32, if_needed: true}
        input2: weight
        shift: 0
      output: {op: CAST, input: {op: ADD, fold: terms}, output_type: in_out_t, if_needed: true}
    example:
      - {in_out_t: i8, input1: "2x3x_ = [[0, 1, 1], [1, 0, 0]]"}
      - {in_out_t: i32, input1: "2x3x_ = [[0, 1, 1], [1, 0, 0]]"}
