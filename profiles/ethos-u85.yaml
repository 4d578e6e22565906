format: 1
summary: Arm Ethos-U85, as Vela 5.2 compiles for it
device: ethos-u85
aliases: [ethos-u85-128, ethos-u85-256, ethos-u85-512, ethos-u85-1024, ethos-u85-2048]
spec: "1.0"
extends: base
# Vela calls its support for control flow experimental.
extensions: [int16, int4, doubleround, controlflow, variable]
optional_extensions: [inexactround, quantized-types, dynamic-sizes, reshape-placeholder, dialect]
# Vela's reader stops at each of these.
severity: {constant/data-too-long: error, file/returned-input: error, file/handed-on-input: error}

forbid:
  operators: [CUSTOM]

constants:
  CONVOLUTIONS: "['CONV2D', 'CONV3D', 'DEPTHWISE_CONV2D', 'TRANSPOSE_CONV2D']"

# What Vela keeps out of memory: a view of another tensor, or a tensor inside operators that it fuses.
not_stored:
  - tensor.producer == 'RESHAPE'
  - tensor.users == ['CLAMP']
  - tensor.users == ['RESCALE'] and tensor.producer in ['ADD', 'SUB', 'MUL', 'REDUCE_SUM', 'MATMUL'] + CONVOLUTIONS
  - tensor.producer == 'RESCALE' and tensor.element == 'i32' and tensor.users in [['ADD'], ['SUB'], ['MUL']]
  - tensor.producer == 'PAD' and len(tensor.users) == 1 and tensor.users[0] in CONVOLUTIONS

rules:
  # A CONV2D or DEPTHWISE_CONV2D can read its weights at run time, and so can a CONV3D that Vela rewrites as a CONV2D.
  - {op: [CONV2D, DEPTHWISE_CONV2D], let: {encodes_weights: false}}
  - {op: CONV3D, let: {encodes_weights: KD > 1 or stride_d > 1 or pad_d0 > 0 or pad_d1 > 0}}
  - {op: TRANSPOSE_CONV2D, let: {encodes_weights: true}}
  - ethos-u/constant-weights.yaml
  - ethos-u/channels.yaml
  - {op: RESCALE, file: ethos-u/rescale-pairs.yaml}
  - ethos-u/reshaped-rescale.yaml

  # Examples of the weights that this device can and cannot read at run time.
  - op: [CONV2D, CONV3D, DEPTHWISE_CONV2D, TRANSPOSE_CONV2D]
    checks:
      - amends: ethos-u/constant-weights
        passes:
          - {in_t: i8, weight: 6x3x3x3x_ = 1, bias: 6x_ = 0}
          - {op: CONV2D, in_t: i8}
          - {op: CONV3D, in_t: i8, weight: 6x1x3x3x3x_, stride: [1, 2, 2], output: 1x9x4x4x6x_}
        fails:
          - {in_t: i8, bias: 6x_ = 0}
          - {op: CONV3D, in_t: i8, weight: 6x2x3x3x3x_, stride: [1, 2, 2], output: 1x8x4x4x6x_}
          - {op: CONV3D, in_t: i8, weight: 6x1x3x3x3x_, stride: [2, 2, 2], output: 1x5x4x4x6x_}
          - {op: CONV3D, in_t: i8, weight: 6x1x3x3x3x_, stride: [1, 2, 2], output: 1x10x4x4x6x_,
             pad: [1, 0, 0, 0, 0, 0]}
          - {op: CONV3D, in_t: i8, weight: 6x1x3x3x3x_, stride: [1, 2, 2], output: 1x10x4x4x6x_,
             pad: [0, 1, 0, 0, 0, 0]}
