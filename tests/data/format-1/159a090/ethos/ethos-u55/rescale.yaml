format: 1
# RESCALE on the Ethos-U55.
let:
  # Vela merges a RESCALE into the sum before it, and then cannot always split a long sum into parts.
  sum_input: input.sources[0]
  ends_long_sum: >-
    input.shape[-1:] == [1] and input.producer == 'REDUCE_SUM' and input.users == ['RESCALE']
    and sum_input.shape[-1] > MAX_DIMENSION
  # It also merges a RESCALE that only widens the sum's input and takes away its zero point.
  sum_multiplier: sum_input.sources[1]
  sum_shift: sum_input.sources[2]
  sum_zero_point: sum_input.sources[3].value
  sum_is_widened: >-
    sum_input.producer == 'RESCALE' and sum_input.sources[0].element != 'i32'
    and sum_multiplier.shape == [1] and sum_multiplier.value == 1 << sum_shift.value
checks:
  - id: ethos-u55/wide-rescale
    summary: A RESCALE of i48 directly follows the operator that accumulates it.
    clause: Vela's constraints
    when: in_t == 'i48'
    require: input.producer not in ['', 'CONST', 'IDENTITY']
    message: >-
      the i48 input comes from {input.producer if input.producer else 'outside the graph'}, but the NPU cannot load i48
    help: Keep the RESCALE in one graph with its convolution, and directly after it.
    passes: {in_t: i32}
    fails:
      - {in_t: i48, scale32: false}
      - {in_t: i48, scale32: false, input: 2x3x_ = 1}
      - in_t: i48
        scale32: false
        replace:
          - "(%input: tensor<2x3xi48>) -> tensor<2x3xi8> {"
          - |-
            (%x: tensor<2x3xi48>) -> tensor<2x3xi8> {
              %input = tosa.identity %x : (tensor<2x3xi48>) -> tensor<2x3xi48>
      - {in_t: i48, scale32: false, input: 2x3x_ = 1}
  - id: ethos-u55/long-sum-scale
    summary: A sum of over 65536 elements with a zero point is scaled only by a shift to the right.
    clause: Vela's compiler
    when: ends_long_sum and sum_is_widened and sum_zero_point != 0 and sum_input.users == ['REDUCE_SUM']
    let:
      is_power_of_two: multiplier.value == 1 << (bit_length(multiplier.value) - 1)
      # Vela does not cancel the twos of a fraction that is rounded twice.
      can_cancel: rounding_mode != 'DOUBLE_ROUND' or shift.value < 32
    require: multiplier.value <= 1 or is_power_of_two and multiplier.value <= 1 << shift.value and can_cancel
    message: >-
      the sum before this RESCALE spans {sum_input.shape[-1]} elements with the zero point {sum_zero_point}, but at this
      scale the NPU sums at most {MAX_DIMENSION}
    help: Sum the tensor in slices, or RESHAPE it and sum twice.
    passes:
      - |
        func.func @main(%x: tensor<1x65537xi8>) -> tensor<1x1xi8> {
          %m0 = "tosa.const"() <{values = dense<1024> : tensor<1xi32>}> : () -> tensor<1xi32>
          %s0 = "tosa.const"() <{values = dense<10> : tensor<1xi8>}> : () -> tensor<1xi8>
          %z0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
          %m1 = "tosa.const"() <{values = dense<4097> : tensor<1xi32>}> : () -> tensor<1xi32>
          %s1 = "tosa.const"() <{values = dense<31> : tensor<1xi8>}> : () -> tensor<1xi8>
          %z1 = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
          %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
          %wide = tosa.rescale %x, %m0, %s0, %z0, %zero {scale32 = true, rounding_mode = SINGLE_ROUND,
            per_channel = false, input_unsigned = false, output_unsigned = false}
            : (tensor<1x65537xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<1x65537xi32>
          %sum = tosa.reduce_sum %wide {axis = 1 : i32} : (tensor<1x65537xi32>) -> tensor<1x1xi32>
          %y = tosa.rescale %sum, %m1, %s1, %zero, %z1 {scale32 = true, rounding_mode = DOUBLE_ROUND,
            per_channel = false, input_unsigned = false, output_unsigned = false}
            : (tensor<1x1xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x1xi8>
          return %y : tensor<1x1xi8>
        }
      - in_t: i32
        out_t: i8
        input: 1x1x_
        output: 1x1x_
        multiplier: 1x_ = 4096
        shift: 1x_ = 12
        replace: &widened-sum
          - "(%input: tensor<1x1xi32>) -> tensor<1x1xi8> {"
          - |-
            (%x: tensor<1x65537xi8>) -> tensor<1x1xi8> {
              %m = "tosa.const"() <{values = dense<1024> : tensor<1xi32>}> : () -> tensor<1xi32>
              %s = "tosa.const"() <{values = dense<10> : tensor<1xi8>}> : () -> tensor<1xi8>
              %z = "tosa.const"() <{values = dense<-1> : tensor<1xi8>}> : () -> tensor<1xi8>
              %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
              %wide = tosa.rescale %x, %m, %s, %z, %zero {scale32 = true, rounding_mode = SINGLE_ROUND,
                per_channel = false, input_unsigned = false, output_unsigned = false}
                : (tensor<1x65537xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>)
                -> tensor<1x65537xi32>
              %input = tosa.reduce_sum %wide {axis = 1 : i32} : (tensor<1x65537xi32>) -> tensor<1x1xi32>
      - {in_t: i32, out_t: i8, input: 1x1x_, output: 1x1x_, multiplier: 1x_ = 1, shift: 1x_ = 32,
         rounding_mode: DOUBLE_ROUND, replace: *widened-sum}
      - {in_t: i32, out_t: i8, input: 1x1x_, output: 1x1x_, multiplier: 1x_ = 2, shift: 1x_ = 31,
         rounding_mode: DOUBLE_ROUND, replace: *widened-sum}
      - {in_t: i32, out_t: i8, input: 1x1x_, output: 1x1x_, multiplier: 1x_ = 2, shift: 1x_ = 32, replace: *widened-sum}
      - in_t: i32
        out_t: i8
        input: 1x_
        output: 1x_
        multiplier: 1x_ = 3
        replace:
          - "(%input: tensor<1xi32>) -> tensor<1xi8> {"
          - |-
            (%x: tensor<65536xi8>) -> tensor<1xi8> {
              %m = "tosa.const"() <{values = dense<1024> : tensor<1xi32>}> : () -> tensor<1xi32>
              %s = "tosa.const"() <{values = dense<10> : tensor<1xi8>}> : () -> tensor<1xi8>
              %z = "tosa.const"() <{values = dense<-1> : tensor<1xi8>}> : () -> tensor<1xi8>
              %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
              %wide = tosa.rescale %x, %m, %s, %z, %zero {scale32 = true, rounding_mode = SINGLE_ROUND,
                per_channel = false, input_unsigned = false, output_unsigned = false}
                : (tensor<65536xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<65536xi32>
              %input = tosa.reduce_sum %wide {axis = 0 : i32} : (tensor<65536xi32>) -> tensor<1xi32>
      - in_t: i32
        out_t: i8
        input: 1x_
        output: 1x_
        multiplier: 1x_ = 3
        replace: &scaled-sum
          - "(%input: tensor<1xi32>) -> tensor<1xi8> {"
          - |-
            (%x: tensor<65537xi8>) -> tensor<1xi8> {
              %m = "tosa.const"() <{values = dense<1023> : tensor<1xi32>}> : () -> tensor<1xi32>
              %s = "tosa.const"() <{values = dense<10> : tensor<1xi8>}> : () -> tensor<1xi8>
              %z = "tosa.const"() <{values = dense<-1> : tensor<1xi8>}> : () -> tensor<1xi8>
              %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
              %wide = tosa.rescale %x, %m, %s, %z, %zero {scale32 = true, rounding_mode = SINGLE_ROUND,
                per_channel = false, input_unsigned = false, output_unsigned = false}
                : (tensor<65537xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<65537xi32>
              %input = tosa.reduce_sum %wide {axis = 0 : i32} : (tensor<65537xi32>) -> tensor<1xi32>
      - in_t: i32
        out_t: i8
        input: 1x_
        output: 1x_
        multiplier: 1x_ = 3
        replace:
          - "(%input: tensor<1xi32>) -> tensor<1xi8> {"
          - |-
            (%x: tensor<65537xi8>) -> tensor<1xi8> {
              %m = "tosa.const"() <{values = dense<1024> : tensor<1xi32>}> : () -> tensor<1xi32>
              %s = "tosa.const"() <{values = dense<10> : tensor<1xi8>}> : () -> tensor<1xi8>
              %z = "tosa.const"() <{values = dense<-1> : tensor<1xi8>}> : () -> tensor<1xi8>
              %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
              %wide = tosa.rescale %x, %m, %s, %z, %zero {scale32 = true, rounding_mode = SINGLE_ROUND,
                per_channel = false, input_unsigned = false, output_unsigned = false}
                : (tensor<65537xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<65537xi32>
              %input = tosa.reduce_sum %wide {axis = 0 : i32} : (tensor<65537xi32>) -> tensor<1xi32>
              %other = tosa.abs %wide : (tensor<65537xi32>) -> tensor<65537xi32>
    fails:
      - {in_t: i32, out_t: i8, input: 1x1x_, output: 1x1x_, multiplier: 1x_ = 4097, replace: *widened-sum}
      - {in_t: i32, out_t: i8, input: 1x1x_, output: 1x1x_, multiplier: 1x_ = 4096, shift: 1x_ = 11,
         replace: *widened-sum}
      - {in_t: i32, out_t: i8, input: 1x1x_, output: 1x1x_, multiplier: 1x_ = 2, shift: 1x_ = 32,
         rounding_mode: DOUBLE_ROUND, replace: *widened-sum}
      - ["dense<0> : tensor<1xi8>", "dense<1> : tensor<1xi8>"]
  - id: ethos-u55/long-sum-zero-point
    summary: A sum of over 65536 elements of i32 is not followed by a RESCALE that adds a zero point.
    clause: Vela's compiler
    when: ends_long_sum and not sum_is_widened
    require: output_zero == 0
    message: >-
      the sum before this RESCALE spans {sum_input.shape[-1]} elements, but with the output zero point {output_zero} the
      NPU sums at most {MAX_DIMENSION}
    help: Sum the tensor in slices, or RESHAPE it and sum twice.
    passes:
      - in_t: i32
        out_t: i8
        input: 1x1x_
        output: 1x1x_
        replace: &long-sum
          - "(%input: tensor<1x1xi32>) -> tensor<1x1xi8> {"
          - |-
            (%wide: tensor<1x65537xi32>) -> tensor<1x1xi8> {
              %input = tosa.reduce_sum %wide {axis = 1 : i32} : (tensor<1x65537xi32>) -> tensor<1x1xi32>
      - in_t: i32
        out_t: i8
        input: 1x1x_
        output: 1x1x_
        output_zp: 1x_ = 1
        replace:
          - "(%input: tensor<1x1xi32>) -> tensor<1x1xi8> {"
          - |-
            (%wide: tensor<1x65536xi32>) -> tensor<1x1xi8> {
              %input = tosa.reduce_sum %wide {axis = 1 : i32} : (tensor<1x65536xi32>) -> tensor<1x1xi32>
      - in_t: i32
        out_t: i8
        input: 1x1x_
        output: 1x1x_
        output_zp: 1x_ = 1
        replace:
          - "(%input: tensor<1x1xi32>) -> tensor<1x1xi8> {"
          - |-
            (%wide: tensor<1x65537xi32>) -> tensor<1x1xi8> {
              %input = tosa.reduce_sum %wide {axis = 1 : i32} : (tensor<1x65537xi32>) -> tensor<1x1xi32>
              %other = tosa.abs %input : (tensor<1x1xi32>) -> tensor<1x1xi32>
      - {in_t: i32, out_t: i8, input: 1x1x_, output: 1x1x_, output_zp: 1x_ = 1}
    fails:
      - {in_t: i32, out_t: i8, input: 1x1x_, output: 1x1x_, output_zp: 1x_ = 1, replace: *long-sum}
      - {in_t: i32, out_t: i8, input: 1x1x_, output: 1x1x_, output_zp: 1x_ = -1, replace: *long-sum}
      - in_t: i32
        out_t: i8
        input: 1x1x_
        output: 1x1x_
        output_zp: 1x_ = 1
        replace:
          - "(%input: tensor<1x1xi32>) -> tensor<1x1xi8> {"
          - |-
            (%x: tensor<1x65537xi8>) -> tensor<1x1xi8> {
              %m = "tosa.const"() <{values = dense<1025> : tensor<1xi32>}> : () -> tensor<1xi32>
              %s = "tosa.const"() <{values = dense<10> : tensor<1xi8>}> : () -> tensor<1xi8>
              %z = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
              %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
              %wide = tosa.rescale %x, %m, %s, %z, %zero {scale32 = true, rounding_mode = SINGLE_ROUND,
                per_channel = false, input_unsigned = false, output_unsigned = false}
                : (tensor<1x65537xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>)
                -> tensor<1x65537xi32>
              %input = tosa.reduce_sum %wide {axis = 1 : i32} : (tensor<1x65537xi32>) -> tensor<1x1xi32>
      - in_t: i32
        out_t: i8
        input: 1x1x_
        output: 1x1x_
        output_zp: 1x_ = 1
        replace:
          - "(%input: tensor<1x1xi32>) -> tensor<1x1xi8> {"
          - |-
            (%x: tensor<1x65537xi32>) -> tensor<1x1xi8> {
              %m = "tosa.const"() <{values = dense<1024> : tensor<1xi32>}> : () -> tensor<1xi32>
              %s = "tosa.const"() <{values = dense<10> : tensor<1xi8>}> : () -> tensor<1xi8>
              %z = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
              %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
              %wide = tosa.rescale %x, %m, %s, %z, %zero {scale32 = true, rounding_mode = SINGLE_ROUND,
                per_channel = false, input_unsigned = false, output_unsigned = false}
                : (tensor<1x65537xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>)
                -> tensor<1x65537xi32>
              %input = tosa.reduce_sum %wide {axis = 1 : i32} : (tensor<1x65537xi32>) -> tensor<1x1xi32>
      - {in_t: i32, out_t: i8, input: 1x_, output: 1x_, output_zp: 1x_ = 1, replace: *scaled-sum}
fixes:
  # Vela sums in slices by itself, unless it has merged the sum with this operator.
  keep-apart:
    for: [ethos-u55/long-sum-scale, ethos-u55/long-sum-zero-point]
    summary: An ADD of 0 keeps a long sum apart from the RESCALE after it.
    safety: safe
    build:
      output: {like: this, input: {op: ADD, input1: input, input2: 0}}
