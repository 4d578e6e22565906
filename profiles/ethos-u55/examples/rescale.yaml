format: 1
# More examples for ../rescale.yaml.
examples:
  ethos-u55/wide-rescale:
    fails:
      - {in_t: i48, scale32: false, input: 2x3x_ = 1}
      - in_t: i48
        scale32: false
        replace:
          - "(%input: tensor<2x3xi48>) -> tensor<2x3xi8> {"
          - |-
            (%x: tensor<2x3xi48>) -> tensor<2x3xi8> {
              %input = tosa.identity %x : (tensor<2x3xi48>) -> tensor<2x3xi48>
      - {in_t: i48, scale32: false, input: 2x3x_ = 1}
  ethos-u55/long-sum-scale:
    passes:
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
      - {in_t: i32, out_t: i8, input: 1x1x_, output: 1x1x_, multiplier: 1x_ = 4096, shift: 1x_ = 11,
         replace: *widened-sum}
      - {in_t: i32, out_t: i8, input: 1x1x_, output: 1x1x_, multiplier: 1x_ = 2, shift: 1x_ = 32,
         rounding_mode: DOUBLE_ROUND, replace: *widened-sum}
      - {in_t: i32, out_t: i8, input: 1x1x_, output: 1x1x_, multiplier: 1x_ = 4097, replace: *widened-sum}
  ethos-u55/long-sum-zero-point:
    passes:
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
      - in_t: i32
        out_t: i8
        input: 1x1x_
        output: 1x1x_
        output_zp: 1x_ = -1
        replace:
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
