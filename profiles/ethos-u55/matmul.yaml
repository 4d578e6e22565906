format: 1
# MATMUL on the Ethos-U55.
checks:
  - id: ethos-u55/matmul-type
    summary: MATMUL multiplies i8.
    clause: Vela's constraints
    require: in_t != 'i16'
    message: the inputs are i16, but the NPU multiplies only matrices of i8
    help: Quantise this layer to 8 bits, or write it as a CONV2D if one side is constant.
    passes: {in_t: i8}
    fails: {in_t: i16}
  - id: ethos-u55/matmul-size
    summary: The second input of MATMUL has no size above 65536.
    clause: Vela's constraints
    require: max(B.shape) <= MAX_DIMENSION
    message: B has the shape {B.shape}, but the NPU takes no size above {MAX_DIMENSION}
    help: Multiply the matrices in slices.
    passes: {in_t: i8, B: 1x3x65536x_, output: 1x2x65536x_}
    fails: {in_t: i8, B: 1x3x65537x_, output: 1x2x65537x_}
