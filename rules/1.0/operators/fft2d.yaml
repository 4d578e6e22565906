format: 1
op: FFT2D
summary: The two-dimensional Fourier transform of complex numbers.
extends: fourier
inputs:
  input_real: {type: in_out_t, shape: [N, H, W]}
  input_imag: {type: in_out_t, shape: [N, H, W]}
attributes:
  inverse: bool
outputs:
  output_real: {type: in_out_t, shape: [N, H, W]}
  output_imag: {type: in_out_t, shape: [N, H, W]}
checks:
  - amends: power-of-two
    fails:
      - {input_real: 1x6x8x_, input_imag: 1x6x8x_, output_real: 1x6x8x_, output_imag: 1x6x8x_}
      - {input_real: 1x4x3x_, input_imag: 1x4x3x_, output_real: 1x4x3x_, output_imag: 1x4x3x_}
example: {input_imag: 1x4x8x_, inverse: false, output_real: 1x4x8x_, output_imag: 1x4x8x_}
