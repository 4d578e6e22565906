format: 1
default: "1.0"

# Oldest first. Each has a folder beside this file, which states what differs from the version it builds on.
# MLIR text that declares no version is known by its `marks`: the attributes, and the numbers of inputs, that an operator
# has in that version's spelling alone. One mark of the default version outweighs all others.
versions:
  "0.80":
    title: TOSA 0.80.0
    also: ["0.8", 0.80.0, 0.80.1]
    builds_on: "1.0"
    marks:
      AVG_POOL2D: [1]
      CLAMP: [min_int, max_int, min_fp, max_fp]
      CONST: [value]
      CONV2D: [3]
      CONV3D: [3]
      CUSTOM: [identifier]
      DEPTHWISE_CONV2D: [3]
      DIV: [2]
      FULLY_CONNECTED: [3]
      MATMUL: [2]
      MUL: [shift]
      NEGATE: [1]
      PAD: [2, quantization_info.input_zp]
      REDUCE_PROD: [1]
      RESCALE: [multiplier, double_round]
      RESHAPE: [new_shape]
      RESIZE: [scale]
      SLICE: [start, size]
      TILE: [multiples]
      TRANSPOSE: [2]
      TRANSPOSE_CONV2D: [3, out_shape]
  "1.0":
    title: TOSA 1.0.2
    also: ["1", 1.0.0, 1.0.1, 1.0.2]
    marks:
      ARGMAX: [nan_mode]
      AVG_POOL2D: [2, 3]
      CLAMP: [min_val, max_val, nan_mode]
      CONST: [values]
      CONST_SHAPE: [0]
      CONV2D: [4, 5, acc_type]
      CONV3D: [4, 5, acc_type]
      DEPTHWISE_CONV2D: [4, 5, acc_type]
      INTDIV: [2]
      MATMUL: [3, 4]
      MAX_POOL2D: [nan_mode]
      MAXIMUM: [nan_mode]
      MINIMUM: [nan_mode]
      MUL: [3]
      NEGATE: [2, 3]
      REDUCE_MAX: [nan_mode]
      REDUCE_MIN: [nan_mode]
      REDUCE_PRODUCT: [1]
      RESCALE: [5, rounding_mode]
      RESHAPE: [2]
      RESIZE: [4]
      SLICE: [3]
      TILE: [2]
      TRANSPOSE: [perms]
      TRANSPOSE_CONV2D: [4, 5, acc_type]
  "1.1":
    title: the TOSA 1.1 draft of 2026-08-07 (revision cd5acdd)
    also: [1.1.0, 1.1.draft, 1.1-draft]
    builds_on: "1.0"

# What no TOSA version allows and a graph on its way to deployment may have. `--extension` takes these names too.
relaxations:
  PLUS-F64: f64 on CONST and CAST
  QUANTIZED-TYPES: quantised element types
  DYNAMIC-SIZES: dynamic sizes and unranked tensors
  FOREIGN-CONSTANTS: arith.constant
  RESHAPE-PLACEHOLDER: one -1 among a reshape's sizes

# The words of ExecuTorch's target strings, such as TOSA-1.0+INT+cf, that differ from ours.
executorch:
  profiles: {int: pro-int, fp: pro-fp, bi: base, mi: main, u55: ethos-u55}
  extensions: {cf: controlflow, var: variable}
