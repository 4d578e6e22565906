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
    passes: [{}, {flags: --profile dialect, weight: "*x_", output: 1x4x4x9x_, bias: 9x_}]
    fails:
      - {output: 1x4x4x3x_}
      - {output: 1x4x4x12x_}
      - {flags: --profile dialect, weight: "*x_", output: 1x4x4x7x_}
      - {flags: --profile dialect, input: "*x_", weight: "3x3x?x2x_", output: 1x4x4x7x_}
  - amends: bias-length
    fails:
      - {bias: 5x_}
      - {flags: --profile dialect, weight: "*x_", bias: 3x_}
      - {flags: --profile dialect, output: "*x_", bias: 3x_}
example: {weight: 3x3x3x2x_}
