format: 1
# FFT2D and RFFT2D.
parameters:
  H: {summary: The input's height.}
  W: {summary: The input's width.}
attributes:
  local_bound: {kind: bool, default: false}
types:
  - {in_out_t: f32, needs: EXT-FFT}
limits:
  MAX_KERNEL: [H, W]
checks:
  - id: power-of-two
    summary: The height and the width are powers of two.
    clause: ERROR_IF
    breach: invalid
    each: side, size in [('height', H), ('width', W)]
    require: size & (size - 1) == 0
    message: the {side} is {size}, but must be a power of two
    help: Pad it to {1 << bit_length(size)}, which gives the spectrum at other frequencies.
example: {flags: --extension fft, input_real: 1x4x8x_}
