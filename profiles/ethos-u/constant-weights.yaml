format: 1
op: [CONV2D, CONV3D, DEPTHWISE_CONV2D, TRANSPOSE_CONV2D]
parameters:
  encodes_weights:
    summary: Whether Vela encodes this operator's weights for the device, which then cannot read them at run time.
checks:
  - id: ethos-u/constant-weights
    summary: >-
      Weights and a bias that Vela encodes are constants. Of the operators on constants, it works out only those that
      leave the data in place, products and left shifts. A TRANSPOSE more than two steps back is taken to move data.
    clause: Vela's compiler
    breach: unsupported
    when: encodes_weights
    each: operand in [weight, bias]
    require: >-
      operand.is_constant
      and all(name in ['CONST', 'IDENTITY', 'RESHAPE', 'TRANSPOSE', 'MUL', 'LOGICAL_LEFT_SHIFT']
              for name in operand.computed_by)
      and all([d for d in step.producer.perms if step.producer.input1.shape[d] != 1]
              == [d for d, n in enumerate(step.producer.input1.shape) if n != 1]
              for step in [operand] + operand.sources if step.producer == 'TRANSPOSE')
      and not any('TRANSPOSE' in earlier.computed_by for earlier in flattened([step.sources for step in operand.sources]))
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
    fails: {in_t: i8, bias: 6x_ = 0}
    more_examples: examples/constant-weights.yaml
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
