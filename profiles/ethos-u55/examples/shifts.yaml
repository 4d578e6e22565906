format: 1
# More examples for ../shifts.yaml.
examples:
  ethos-u55/shift-type:
    passes:
      - |
        func.func @main() -> tensor<2x1xi8> {
          %c = "tosa.const"() <{values = dense<1> : tensor<2xi8>}> : () -> tensor<2xi8>
          %shape = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
          %same = tosa.identity %c : (tensor<2xi8>) -> tensor<2xi8>
          %row = tosa.reshape %same, %shape : (tensor<2xi8>, !tosa.shape<2>) -> tensor<1x2xi8>
          %t = tosa.transpose %row {perms = array<i32: 1, 0>} : (tensor<1x2xi8>) -> tensor<2x1xi8>
          %y = tosa.logical_left_shift %t, %t : (tensor<2x1xi8>, tensor<2x1xi8>) -> tensor<2x1xi8>
          return %y : tensor<2x1xi8>
        }
    fails:
      - {op: ARITHMETIC_RIGHT_SHIFT, in_out_t: i8, input1: 2x_ = 1, input2: 2x_ = 1, output: 2x_}
      - {op: LOGICAL_LEFT_SHIFT, in_out_t: i8, input1: 2x_, input2: 2x_ = 1, output: 2x_}
      - {op: LOGICAL_LEFT_SHIFT, in_out_t: i8, input1: 2x_ = 1, input2: 2x_, output: 2x_}
      - {op: LOGICAL_LEFT_SHIFT, in_out_t: i16, input1: 2x_, input2: 2x_, output: 2x_}
