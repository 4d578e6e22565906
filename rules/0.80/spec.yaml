format: 1
# The specification's arguments are given here as MLIR writes them in LLVM 17 to 20.

# Each profile includes the one before it. A type row with no `needs` is in all three.
profiles:
  PRO-INT: null
  PRO-FP: null
  BI: {flag: base, summary: "Base Inference: integer operators"}
  MI: {flag: main, summary: "Main Inference: integer and floating-point operators"}
  MT: {flag: training, summary: "Main Training: the same, with tables that are not constants"}

extensions:
  EXT-INT16: null
  EXT-INT4: null
  EXT-BF16: null
  EXT-FP8E4M3: null
  EXT-FP8E5M2: null
  EXT-FFT: null
  EXT-VARIABLE: null
  EXT-CONTROLFLOW: null
  EXT-DYNAMIC: null
  EXT-DOUBLEROUND: null
  EXT-INEXACTROUND: null

levels:
  8K: {MAX_RANK: 6, MAX_KERNEL: 8192, MAX_STRIDE: 8192, MAX_SCALE: 256, MAX_LOG2_SIZE: 31, MAX_NESTING: 6}
  none:
    {MAX_RANK: 32, MAX_KERNEL: 2147483647, MAX_STRIDE: 2147483647, MAX_SCALE: 2048, MAX_LOG2_SIZE: 63, MAX_NESTING: 256}

# A tensor's size in bytes has one bit more than a dimension does.
tensor_limits:
  MAX_LOG2_SIZE: max([bit_length(tensor.bytes) - 1] + [bit_length(size) for size in tensor.shape])

elements:
  bool: ""
  i4: ""
  i8: ""
  i16: ""
  i32: ""
  i48: ""
  fp8e4m3: null
  fp8e5m2: null
  f16: MI or MT
  bf16: MI or MT
  f32: MI or MT

# An unsigned type is MLIR's way to set a RESCALE's input_unsigned or output_unsigned.
interface_elements: [ui8, ui16]

enums:
  rounding_mode: null

aliases:
  DIV: INTDIV
  REDUCE_PROD: REDUCE_PRODUCT

lacks: [COS, SIN]

# MLIR's custom form of COND_IF has no list of inputs: its branches read the enclosing graph's values.
waives: [graph/not-isolated]
