format: 1

profiles:
  PRO-INT: {flag: pro-int, summary: integer operators}
  PRO-FP: {flag: pro-fp, summary: f16 and f32 operators}

# An extension takes effect only beside a profile that it `needs`.
extensions:
  EXT-INT16: {needs: PRO-INT, summary: 16-bit activations with 48-bit accumulators}
  EXT-INT4: {needs: PRO-INT, summary: 4-bit weights}
  EXT-BF16: {needs: PRO-FP, summary: bfloat16}
  EXT-FP8E4M3: {needs: PRO-FP, summary: 8-bit floats with a 4-bit exponent}
  EXT-FP8E5M2: {needs: PRO-FP, summary: 8-bit floats with a 5-bit exponent}
  EXT-FFT: {needs: PRO-FP, summary: Fourier transforms}
  EXT-VARIABLE: {needs: PRO-INT or PRO-FP, summary: state that lasts from one run to the next}
  EXT-CONTROLFLOW: {needs: PRO-INT or PRO-FP, summary: branches and loops}
  EXT-DYNAMIC: {needs: PRO-INT or PRO-FP, summary: "zero points, shifts and the like that are not constants"}
  EXT-DOUBLEROUND: {needs: PRO-INT, summary: double rounding in RESCALE}
  EXT-INEXACTROUND: {needs: PRO-INT, summary: inexact rounding in RESCALE}

levels:
  8K:
    MAX_RANK: 6
    MAX_KERNEL: 8192
    MAX_STRIDE: 8192
    MAX_SCALE: 256
    MAX_LOG2_SIZE: 31
    MAX_NESTING: 6
    MAX_TENSOR_LIST_SIZE: 64
  none:
    MAX_RANK: 32
    MAX_KERNEL: 2147483647
    MAX_STRIDE: 2147483647
    MAX_SCALE: 2048
    MAX_LOG2_SIZE: 63
    MAX_NESTING: 256
    MAX_TENSOR_LIST_SIZE: 256

# The version's element types, each with what a target needs merely to hold a tensor of it.
elements:
  bool: PRO-INT or PRO-FP
  i4: EXT-INT4
  i8: PRO-INT or PRO-FP
  i16: PRO-INT or PRO-FP
  i32: PRO-INT or PRO-FP
  i48: EXT-INT16
  fp8e4m3: EXT-FP8E4M3
  fp8e5m2: EXT-FP8E5M2
  f16: PRO-FP
  bf16: EXT-BF16
  f32: PRO-FP

# What DEDUCED stands for in a type row, where that differs from `elements`.
deduced:
  f64: PLUS-F64

# Types that hold fewer values than their bits could.
ranges:
  i4: [-7, 7]

# Each enumerator with what it needs.
enums:
  nan_mode: {PROPAGATE: "", IGNORE: ""}
  resize_mode: {NEAREST_NEIGHBOR: "", BILINEAR: ""}
  rounding_mode: {SINGLE_ROUND: "", INEXACT_ROUND: EXT-INEXACTROUND, DOUBLE_ROUND: EXT-DOUBLEROUND}

# Other names that files give an operator.
aliases:
  INT_DIV: INTDIV
