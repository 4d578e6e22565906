format: 1
summary: Arm Ethos-U85, as Vela 5.2 compiles for it
device: ethos-u85
aliases: [ethos-u85-128, ethos-u85-256, ethos-u85-512, ethos-u85-1024, ethos-u85-2048]
spec: "1.0"
extends: base
# Vela calls its support for control flow experimental.
extensions: [int16, int4, doubleround, controlflow]
optional_extensions: [inexactround, variable, quantized-types, dynamic-sizes, reshape-placeholder, dialect]

forbid:
  operators: [CUSTOM]

rules:
  # A CONV2D or DEPTHWISE_CONV2D can read its weights at run time, and so can a CONV3D that Vela rewrites as a CONV2D.
  - {op: [CONV2D, DEPTHWISE_CONV2D], let: {encodes_weights: false}}
  - {op: CONV3D, let: {encodes_weights: not (KD == stride_d == 1 and pad_d0 == pad_d1 == 0)}}
  - {op: TRANSPOSE_CONV2D, let: {encodes_weights: true}}
  - ethos-u/constant-weights.yaml
  - ethos-u/channels.yaml
