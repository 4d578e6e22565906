format: 1
op: DEPTHWISE_CONV2D
summary: A two-dimensional convolution of each channel by itself.
extends: convolution
inputs:
  input: {type: in_t, shape: [N, IH, IW, C]}
  weight: {type: weight_t, shape: [KH, KW, C, M]}
let:
  channels: first_known([C * M, OC])
checks:
  - id: output-channels
    summary: The output has M channels for each of the input's.
    clause: Arguments
    require: OC == C * M and OC % first_known([C, M]) == 0
    message: >-
      the output has {OC} channels, but {C} channels with a multiplier of {M} give
      {'' if known(C * M) else 'a multiple of '}{static_product([C, M])}
    help: Give the output that many channels.
    fails: {output: 1x4x4x3x_}
example: {weight: 3x3x3x2x_}
