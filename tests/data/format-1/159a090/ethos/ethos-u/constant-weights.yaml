format: 1
op: [CONV2D, CONV3D, DEPTHWISE_CONV2D, TRANSPOSE_CONV2D]
parameters:
  encodes_weights:
    summary: Whether Vela encodes this operator's weights for the device, which then cannot read them at run time.
checks:
  - id: ethos-u/constant-weights
    summary: >-
      Weights and a bias that Vela encodes are constants. Of the operators on constants, it works out only those that
      leave the data in place, products and left shifts.
    clause: Vela's compiler
    when: encodes_weights
    each: operand in [weight, bias]
    require: >-
      operand.is_constant
      and all(name in ['CONST', 'IDENTITY', 'RESHAPE', 'TRANSPOSE', 'MUL', 'LOGICAL_LEFT_SHIFT']
              for name in operand.computed_by)
      and all([n for n in step.shape if n != 1] == [n for n in step.sources[0].shape if n != 1]
              for step in [operand] + operand.sources if step.producer == 'TRANSPOSE')
    message: >-
      the {operand.name} comes from {operand.producer if operand.producer else 'outside the graph'}, but Vela needs a
      CONST here, to encode it for the NPU
    help: Export the {operand.name} as one constant. Freeze the model's parameters, and fold the operators on them.
    passes:
      - |
        func.func @main(%x: tensor<1x1x1x2xi8>, %free: tensor<3x1x1x2xi8>, %free_bias: tensor<3xi32>)
            -> tensor<1x1x1x3xi32> {
          %w = "tosa.const"() <{values = dense<1> : tensor<3x1x1x2xi8>}> : () -> tensor<3x1x1x2xi8>
          %b = "tosa.const"() <{values = dense<1> : tensor<3xi32>}> : () -> tensor<3xi32>
          %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
          %row = "tosa.const"() <{values = dense<1> : tensor<1x3x2x1xi8>}> : () -> tensor<1x3x2x1xi8>
          %column = "tosa.const"() <{values = dense<1> : tensor<2x1x1x3xi8>}> : () -> tensor<2x1x1x3xi8>
          %shape = tosa.const_shape {values = dense<[3, 1, 1, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
          %weight = tosa.identity %w : (tensor<3x1x1x2xi8>) -> tensor<3x1x1x2xi8>
          %bias = tosa.mul %b, %b, %zero : (tensor<3xi32>, tensor<3xi32>, tensor<1xi8>) -> tensor<3xi32>
          %y = tosa.transpose_conv2d %x, %weight, %bias, %zero, %zero
            {acc_type = i32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
            : (tensor<1x1x1x2xi8>, tensor<3x1x1x2xi8>, tensor<3xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x3xi32>
          return %y : tensor<1x1x1x3xi32>
        }
      - [&identity "identity %w : (tensor<3x1x1x2xi8>)", "reshape %row, %shape : (tensor<1x3x2x1xi8>, !tosa.shape<4>)"]
      - [*identity, "logical_left_shift %w, %w : (tensor<3x1x1x2xi8>, tensor<3x1x1x2xi8>)"]
      - [*identity, "transpose %row {perms = array<i32: 1, 0, 3, 2>} : (tensor<1x3x2x1xi8>)"]
      - {in_t: i8, weight: 6x3x3x3x_ = 1, bias: 6x_ = 0}
    fails:
      - {in_t: i8, bias: 6x_ = 0}
      - ["mul %b, %b", "mul %b, %free_bias"]
      - [*identity, "reverse %w {axis = 0 : i32} : (tensor<3x1x1x2xi8>)"]
      - [*identity, "transpose %column {perms = array<i32: 3, 1, 2, 0>} : (tensor<2x1x1x3xi8>)"]
      - [*identity, "transpose %free {perms = array<i32: 0, 2, 1, 3>} : (tensor<3x1x1x2xi8>)"]
      - - "%weight = tosa.identity %w"
        - |-
          %moved = tosa.transpose %column {perms = array<i32: 3, 1, 2, 0>} : (tensor<2x1x1x3xi8>) -> tensor<3x1x1x2xi8>
          %weight = tosa.identity %moved
    fix:
      summary: Weights and a bias that operators compute from constants become constants.
      safety: safe
      when: weight.is_constant and bias.is_constant
      build:
        folded: {op: CONST, each: "operand in [weight, bias]", values: operand}
        output:
          like: this
          weight: weight if weight.producer == 'CONST' else folded[0]
          bias: bias if bias.producer == 'CONST' else folded[1]
      example: |
        func.func @main(%x: tensor<1x1x1x2xi8>) -> tensor<1x1x1x3xi32> {
          %column = "tosa.const"() <{values = dense<1> : tensor<2x1x1x3xi8>}> : () -> tensor<2x1x1x3xi8>
          %bias = "tosa.const"() <{values = dense<1> : tensor<3xi32>}> : () -> tensor<3xi32>
          %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
          %weight = tosa.transpose %column {perms = array<i32: 3, 1, 2, 0>} : (tensor<2x1x1x3xi8>) -> tensor<3x1x1x2xi8>
          %y = tosa.transpose_conv2d %x, %weight, %bias, %zero, %zero
            {acc_type = i32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
            : (tensor<1x1x1x2xi8>, tensor<3x1x1x2xi8>, tensor<3xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x3xi32>
          return %y : tensor<1x1x1x3xi32>
        }
