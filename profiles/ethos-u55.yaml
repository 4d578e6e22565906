format: 1
summary: Arm Ethos-U55, as Vela 5.2 compiles for it
device: ethos-u55
aliases: [ethos-u55-32, ethos-u55-64, ethos-u55-128, ethos-u55-256]
# Where Vela's report of supported operators and its compiler differ, these rules follow the compiler.
spec: "1.0"
extends: base
extensions: [int16, int4, doubleround, variable]
optional_extensions: [inexactround, quantized-types, dynamic-sizes, reshape-placeholder, dialect]
# Vela's reader stops at both.
severity: {constant/data-too-long: error, file/returned-input: error}

forbid:
  types: [bool]
  operators:
    [BITWISE_AND, BITWISE_NOT, BITWISE_OR, BITWISE_XOR, CUSTOM, EQUAL, GATHER, GREATER, GREATER_EQUAL, INTDIV,
     LOGICAL_AND, LOGICAL_NOT, LOGICAL_OR, LOGICAL_RIGHT_SHIFT, LOGICAL_XOR, REDUCE_ALL, REDUCE_ANY, SCATTER, SELECT]

constants:
  MAX_DIMENSION: 65536  # the height, width or depth of a tensor, as the NPU sees it
  MAX_I32_RUN: 16384  # the elements of i32 that a TRANSPOSE moves in one piece
  MAX_NPU_STRIDE: 3
  MAX_NPU_DILATION: 2
  MAX_PADDED_AVERAGE: 8  # each side of the kernel of a padded AVG_POOL2D
  MAX_KERNEL_HEIGHT: 64  # as Vela documents it; it compiles more, but fixes stay within this
  MAX_ARGMAX_DEPTH: 127
  RESIZE_FACTORS: [2, 4, 8]
  CONVOLUTIONS: "['CONV2D', 'CONV3D', 'DEPTHWISE_CONV2D', 'TRANSPOSE_CONV2D']"

# What Vela keeps out of memory: a view of another tensor, or a tensor inside operators that it fuses.
not_stored:
  - tensor.producer == 'RESHAPE'
  - tensor.users == ['CLAMP']
  - tensor.users == ['RESCALE'] and tensor.producer in ['ADD', 'SUB', 'MUL', 'REDUCE_SUM', 'MATMUL'] + CONVOLUTIONS
  - tensor.producer == 'RESCALE' and tensor.element == 'i32' and tensor.users in [['ADD'], ['SUB'], ['MUL']]
  - tensor.producer == 'PAD' and len(tensor.users) == 1 and tensor.users[0] in CONVOLUTIONS

# Each entry adds to the operators that it names, and can use the names in their files in rules/1.0.
rules:
  - {op: [ARITHMETIC_RIGHT_SHIFT, LOGICAL_LEFT_SHIFT], file: ethos-u55/shifts.yaml}
  - {op: RESCALE, file: ethos-u55/rescale.yaml}
  - {op: RESCALE, file: ethos-u/rescale-pairs.yaml}
  - ethos-u/reshaped-rescale.yaml
  - {op: RESCALE, file: ethos-u55/leaky-relu.yaml}
  - {op: MATMUL, file: ethos-u55/matmul.yaml}

  - {op: ARGMAX, file: ethos-u55/argmax.yaml}
  - {op: [REDUCE_MAX, REDUCE_MIN], file: ethos-u55/reduce-extremes.yaml}
  - {op: REDUCE_SUM, file: ethos-u55/reduce-sum.yaml}

  - {op: SELECT, file: ethos-u55/select.yaml}
  - {op: CAST, file: ethos-u55/cast.yaml}
  - {op: GATHER, file: ethos-u55/gather.yaml}

  - {op: REVERSE, file: ethos-u55/reverse.yaml}
  - {op: TRANSPOSE, file: ethos-u55/transpose.yaml}

  - {op: [AVG_POOL2D, MAX_POOL2D], file: ethos-u55/pools.yaml}
  - {op: AVG_POOL2D, file: ethos-u55/average-pool.yaml}
  - {op: MAX_POOL2D, file: ethos-u55/max-pool.yaml}

  # The parameters of constant-weights.yaml and convolutions.yaml.
  - {op: [CONV2D, CONV3D, DEPTHWISE_CONV2D, TRANSPOSE_CONV2D], let: {encodes_weights: true}}
  - {op: CONV2D, let: {is_conv2d: true}}
  - {op: CONV3D, let: {is_conv2d: not (KD > 1 or stride_d > 1 or pad_d0 > 0 or pad_d1 > 0)}}
  - {op: DEPTHWISE_CONV2D, let: {is_conv2d: C == 1 and M > 1}}
  - ethos-u/constant-weights.yaml
  - ethos-u/channels.yaml
  - {op: [CONV2D, CONV3D, DEPTHWISE_CONV2D], file: ethos-u55/convolutions.yaml}
  - {op: CONV3D, file: ethos-u55/conv3d.yaml}
  - {op: TRANSPOSE_CONV2D, file: ethos-u55/transpose-conv2d.yaml}
  - {op: RESIZE, file: ethos-u55/resize.yaml}
