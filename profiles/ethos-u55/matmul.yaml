format: 1
# MATMUL on the Ethos-U55.
checks:
  - id: ethos-u55/matmul-type
    summary: MATMUL multiplies i8.
    clause: Vela's constraints
    breach: unsupported
    require: in_t != 'i16'
    message: the inputs are i16, but the NPU multiplies only matrices of i8
    help: Quantise this layer to 8 bits, which costs accuracy. If B is a constant, it is enough to quantise that, as the weights of a CONV2D.
    passes: {in_t: i8}
    fails: {in_t: i16}
  - id: ethos-u55/matmul-size
    summary: The second input of MATMUL has no size above 65536.
    clause: Vela's constraints
    breach: unsupported
    require: max(B.shape) <= MAX_DIMENSION
    message: B has the shape {B.shape}, but the NPU takes no size above {MAX_DIMENSION}
    help: Multiply the matrices in slices.
    passes: {in_t: i8, B: 1x3x65536x_, output: 1x2x65536x_}
    fails: {in_t: i8, B: 1x3x65537x_, output: 1x2x65537x_}
    fix:
      summary: A MATMUL with more than 65536 columns is done on slices of them.
      safety: safe
      when: max(B.shape[:2]) <= MAX_DIMENSION and known(B.shape)
      build:
        products:
          like: this
          each: start in [part * MAX_DIMENSION for part in range((W - 1) // MAX_DIMENSION + 1)]
          B: {op: SLICE, input1: B, start: [0, 0, start], size: "[N, C, min(W - start, MAX_DIMENSION)]"}
        output: {op: CONCAT, input1: products, axis: 2}
