format: 1

extensions:
  EXT-INT64: {needs: PRO-INT or PRO-FP, summary: 64-bit integers}
  EXT-SHAPE: {needs: PRO-INT or PRO-FP, summary: operators that compute shapes}
  EXT-MX-COMMON: {needs: PRO-FP, summary: "the scales that all microscaling formats share"}
  EXT-MX-FP4E2M1: {needs: PRO-FP, summary: microscaled 4-bit floats}
  EXT-MX-FP6E2M3: {needs: PRO-FP, summary: microscaled 6-bit floats with a 2-bit exponent}
  EXT-MX-FP6E3M2: {needs: PRO-FP, summary: microscaled 6-bit floats with a 3-bit exponent}
  EXT-MX-FP8E4M3: {needs: PRO-FP, summary: microscaled 8-bit floats with a 4-bit exponent}
  EXT-MX-FP8E5M2: {needs: PRO-FP, summary: microscaled 8-bit floats with a 5-bit exponent}
  EXT-MX-INT8: {needs: PRO-FP, summary: microscaled 8-bit integers}
  EXT-MXFP-CONV: {needs: PRO-FP, summary: convolution of microscaled values with separate scales}
  # Newer than the XML: the conformance generator has it.
  EXT-ARGMIN: {needs: PRO-INT or PRO-FP, summary: the ARGMIN operator}

levels:
  8K:
    MAX_RANK: 6
    MAX_KERNEL: 8192
    MAX_STRIDE: 8192
    MAX_SCALE: 256
    MAX_LOG2_SIZE: 31
    MAX_NESTING: 6
    MAX_TENSOR_LIST_SIZE: 64
    MAX_SHAPE_LEN: 16
  none:
    MAX_RANK: 32
    MAX_KERNEL: 2147483647
    MAX_STRIDE: 2147483647
    MAX_SCALE: 2048
    MAX_LOG2_SIZE: 63
    MAX_NESTING: 256
    MAX_TENSOR_LIST_SIZE: 256
    MAX_SHAPE_LEN: 64

elements:
  i64: EXT-INT64
  fp8ue8m0: EXT-MX-COMMON
  fp4e2m1: EXT-MX-FP4E2M1
  fp6e2m3: EXT-MX-FP6E2M3
  fp6e3m2: EXT-MX-FP6E3M2
  mxint8: EXT-MX-INT8
  bs32_fp8ue8m0_fp4e2m1: EXT-MX-COMMON and EXT-MX-FP4E2M1
  bs32_fp8ue8m0_fp6e2m3: EXT-MX-COMMON and EXT-MX-FP6E2M3
  bs32_fp8ue8m0_fp6e3m2: EXT-MX-COMMON and EXT-MX-FP6E3M2
  bs32_fp8ue8m0_fp8e4m3: EXT-MX-COMMON and EXT-MX-FP8E4M3
  bs32_fp8ue8m0_fp8e5m2: EXT-MX-COMMON and EXT-MX-FP8E5M2
  bs32_fp8ue8m0_mxint8: EXT-MX-COMMON and EXT-MX-INT8

# The draft lists EXT-MX-COMMON for both, but gives BLOCK_SIZE_1 to rows that need no extension.
enums:
  block_size: {BLOCK_SIZE_32: EXT-MX-COMMON, BLOCK_SIZE_1: ""}
