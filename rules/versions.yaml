format: 1
default: "1.0"
# What holds where the options name no profile.
without_profile:
  severity: {target/breaks-declared: error}

# Oldest first. Each has a folder beside this file, which states what differs from the version it builds on.
# MLIR text that declares no version is known by its `marks`: the attributes, the numbers of inputs and the names in MLIR
# that an operator has in that version's spelling alone. The version with the most marks wins, and the default wins a tie.
# Snapshots of LLVM respelled one operator at a time, so a text in which each kind of operator keeps to one spelling may
# be partly of each. It counts as the default, and must be upgraded.
# A later version is spelled as the default is. Its marks, and the operators and element types that it adds, count only
# for a target with the features of `marked_under`, as `dialect` has; any other reports that they need that version.
versions:
  "0.80":
    title: TOSA 0.80.0
    also: ["0.8", 0.80.0, 0.80.1]
    builds_on: "1.0"
    marks:
      AVG_POOL2D: [1]
      CLAMP: [min_int, max_int, min_fp, max_fp]
      CONST: [value]
      CONST_SHAPE: [value]
      CONV2D: [3]
      CONV3D: [3]
      CUSTOM: [identifier]
      DEPTHWISE_CONV2D: [3]
      DIV: [2]
      FULLY_CONNECTED: [3]
      INT_DIV: [2]
      MATMUL: [2]
      MUL: [shift]
      NEGATE: [1]
      PAD: [2, tensor 1, quantization_info.input_zp]  # `tensor 1`: input 1, the padding, is a tensor
      REDUCE_PROD: [1]
      RESCALE: [multiplier, double_round]
      RESHAPE: [new_shape]
      RESIZE: [scale]
      SLICE: [start, size]
      TILE: [multiples]
      TRANSPOSE: [2]
      TRANSPOSE_CONV2D: [3, out_shape]
      VARIABLE_READ: [tosa.variable.read]
      VARIABLE_WRITE: [tosa.variable.write]
    # For these element types, an input that this version may leave out could have more than one value. Among later
    # spellings, an operator that does not state it may just have lost it, and is not taken for one of this version.
    open_inputs:
      AVG_POOL2D: [i8, ui8]
      CONV2D: [i8, ui8]
      CONV3D: [i8, ui8]
      DEPTHWISE_CONV2D: [i8, ui8]
      MATMUL: [i8, ui8]
      MUL: [i32]
      NEGATE: [i8, ui8]
      PAD: all
      TRANSPOSE_CONV2D: [i8, ui8]
  "1.0":
    title: TOSA 1.0.2
    also: ["1", 1.0.0, 1.0.1, 1.0.2]
    marks:
      AVG_POOL2D: [2, 3]
      CLAMP: [min_val, max_val]
      CONST: [values]
      CONST_SHAPE: [values]
      CONV2D: [4, 5]
      CONV3D: [4, 5]
      DEPTHWISE_CONV2D: [4, 5]
      INTDIV: [2]
      MATMUL: [3, 4]
      NEGATE: [2, 3]
      PAD: [vector 2]  # input 2, the value, has rank 1
      REDUCE_PRODUCT: [1]
      RESCALE: [5, rounding_mode]
      RESHAPE: [2]
      RESIZE: [4]
      SLICE: [3]
      TRANSPOSE: [perms]
      TRANSPOSE_CONV2D: [4, 5]
  "1.1":
    title: the TOSA 1.1 draft of 2026-08-07 (revision cd5acdd)
    also: [1.1.0, 1.1.draft, 1.1-draft]
    builds_on: "1.0"
    marks:
      CAST: [input_unsigned]
    marked_under: [PLUS-F64, QUANTIZED-TYPES, DYNAMIC-SIZES, RESHAPE-PLACEHOLDER]
    # MLIR has always had it.
    unmarked_elements: [i64]

# What no TOSA version allows and a graph on its way to deployment may have. `--extension` takes these names too.
relaxations:
  PLUS-F64: f64 on CONST and CAST
  QUANTIZED-TYPES: quantised element types
  DYNAMIC-SIZES: dynamic sizes and unranked tensors
  DIALECT: unsigned and i64 tensors, arith.constant, and regions that read outer values
  RESHAPE-PLACEHOLDER: one -1 among a reshape's sizes

# The words of ExecuTorch's target strings, such as TOSA-1.0+INT+cf, that differ from ours.
executorch:
  profiles: {int: pro-int, fp: pro-fp, bi: base, mi: main, u55: ethos-u55}
  # A word may stand for several extensions, or for none where the 1.1 draft has nothing like it.
  extensions:
    cf: controlflow
    var: variable
    mxfp: fp8e4m3 fp8e5m2 mx-common mx-fp4e2m1 mx-fp6e2m3 mx-fp6e3m2 mx-fp8e4m3 mx-fp8e5m2 mx-int8 mxfp-conv
    random: ""
    blockscale-ue5m3: ""
