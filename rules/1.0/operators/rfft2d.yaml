format: 1
op: RFFT2D
summary: The two-dimensional Fourier transform of real numbers.
extends: fourier
inputs:
  input_real: {type: in_out_t, shape: [N, H, W]}
outputs:
  output_real: {type: in_out_t, shape: [N, H, OW]}
  output_imag: {type: in_out_t, shape: [N, H, OW]}
checks:
  - amends: power-of-two
    passes: [{}, {input_real: 1x1x8x_, output_real: 1x1x5x_, output_imag: 1x1x5x_}]
    fails: {input_real: 1x4x9x_}
  - id: output-width
    summary: The outputs are half as wide as the input, plus one.
    clause: Arguments
    breach: invalid
    require: OW == W // 2 + 1
    message: the outputs' width is {OW}, but an input width of {W} gives {W // 2 + 1}
    help: Give the outputs that width; the other half follows by symmetry.
    fails: [{output_real: 1x4x8x_, output_imag: 1x4x8x_}, {output_real: 1x4x4x_, output_imag: 1x4x4x_}]
  - id: output-reachable
    summary: Where the input's width is dynamic, some power of two gives the outputs'.
    clause: ERROR_IF
    breach: invalid
    require: known(W) or (OW - 1) & (OW - 2) == 0
    message: the outputs' width is {OW}, but must be half of a power of two, plus one
    help: Give the outputs another width, or a dynamic one.
    passes:
      - {flags: --profile dialect, input_real: "1x4x?x_"}
      - {flags: --profile dialect, input_real: "1x4x?x_", output_real: 1x4x1x_, output_imag: 1x4x1x_}
      - {flags: --profile dialect, input_real: "1x4x?x_", output_real: 1x4x2x_, output_imag: 1x4x2x_}
      - {flags: --profile dialect, input_real: "1x4x?x_", output_real: 1x4x3x_, output_imag: 1x4x3x_}
    fails: {flags: --profile dialect, input_real: "1x4x?x_", output_real: 1x4x4x_, output_imag: 1x4x4x_}
example: {output_real: 1x4x5x_, output_imag: 1x4x5x_}
