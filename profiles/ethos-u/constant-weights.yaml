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
      operand.producer == 'CONST'
      or (operand.producer in ['IDENTITY', 'RESHAPE', 'MUL', 'LOGICAL_LEFT_SHIFT']
          and all(source.is_constant for source in operand.sources))
      or (operand.producer == 'TRANSPOSE' and operand.is_constant
          and [n for n in operand.shape if n != 1] == [n for n in operand.sources[0].shape if n != 1])
    message: >-
      the {operand.name} comes from {operand.producer or 'outside the graph'}, but Vela needs a CONST here, to encode
      it for the NPU
    help: Freeze the model's parameters, and fold the operators on constants, before exporting it.
    passes: {in_t: i8, weight: 6x3x3x3x_ = 1, bias: 6x_ = 0}
    fails: {in_t: i8, bias: 6x_ = 0}
