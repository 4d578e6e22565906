format: 1
# RESIZE on the Ethos-U55.
let:
  is_copy: >-
    offset.values + border.values == [0, 0, 0, 0] and scale_y_n == scale_y_d and scale_x_n == scale_x_d
    and (mode != 'BILINEAR' or scale_y_n == scale_x_n == 1)
  is_upscaled: not is_copy and IH * IW > 1
  has_half_pixels: scale_y_d == scale_x_d == 2 and scale_y_n == 2 - 2 * offset_y and scale_x_n == 2 - 2 * offset_x
  factor_y: scale_y_n // 2 if has_half_pixels else scale_y_n
  factor_x: scale_x_n // 2 if has_half_pixels else scale_x_n
  factor: max(factor_y, factor_x)
  has_aligned_corners: max(OH - 1 - factor * max(IH - 1, 1), OW - 1 - factor * max(IW - 1, 1)) == 0
checks:
  - {amends: ethos-u/channels, when: is_upscaled}
  - id: ethos-u55/resize-mode
    summary: RESIZE takes the nearest neighbour.
    clause: Vela's compiler
    require: mode != 'BILINEAR' or is_copy
    message: the mode is BILINEAR, but Vela compiles only NEAREST_NEIGHBOR for this NPU
    help: Use the nearest neighbour or a TRANSPOSE_CONV2D, or resize outside the graph.
    passes: {in_t: i8, mode: NEAREST_NEIGHBOR}
    fails:
      - {in_t: i8, out_t: i32}
      - {in_t: i8, out_t: i32, input: 1x1x2x1x_, scale: [1, 1, 3, 3], output: 1x1x2x1x_}
      - {in_t: i8, out_t: i32, input: 1x2x2x1x_, scale: [2, 2, 1, 1], output: 1x2x2x1x_}
      - {in_t: i8, out_t: i32, input: 1x2x1x1x_, scale: [2, 2, 2, 2], output: 1x2x1x1x_}
  - id: ethos-u55/resize-factor
    summary: RESIZE enlarges 2, 4 or 8 times, unless it only copies its input or repeats one pixel.
    clause: Vela's constraints
    after: [output-size, ethos-u55/resize-mode]
    when: is_upscaled
    require: factor in RESIZE_FACTORS and (factor_y > 1 or IH == 1) and (factor_x > 1 or IW == 1)
    message: >-
      the scale is {scale_y_n}/{scale_y_d} by {scale_x_n}/{scale_x_d}, but the NPU enlarges both sides 2, 4 or 8
      times
    help: Resize in several steps, or outside the graph.
    passes:
      - {in_t: i8, mode: NEAREST_NEIGHBOR, scale: "shape = [8, 1, 8, 1]", output: 1x25x25x3x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x1x2x1x_, scale: [1, 1, 1, 1], output: 1x1x2x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x1x2x1x_, scale: [2, 2, 1, 1], output: 1x1x2x1x_}
      - {in_t: i8, out_t: i32, input: 1x1x1x1x_, scale: [1, 1, 1, 1], output: 1x1x1x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x1x1x1x_, scale: [1, 1, 2, 1], output: 1x1x1x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x1x2x1x_, scale: [2, 2, 4, 2], offset: [0, -1], border: [0, 1],
         output: 1x1x4x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x3x1x1x_, scale: [4, 2, 2, 2], offset: [-1, 0], border: [1, 0],
         output: 1x6x1x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x2x1x1x_, scale: [2, 1, 1, 1], output: 1x3x1x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x1x2x1x_, scale: [2, 1, 2, 1], output: 1x1x3x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x2x1x65537x_, scale: [1, 1, 1, 1], output: 1x2x1x65537x_}
    fails:
      - {in_t: i8, mode: NEAREST_NEIGHBOR, scale: "shape = [3, 1, 3, 1]", output: 1x10x10x3x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x2x2x1x_, scale: [1, 1, 1, 1], border: [0, -1], output: 1x2x1x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x1x2x1x_, scale: [2, 1, 1, 1], output: 1x1x2x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x2x1x1x_, scale: [1, 1, 2, 1], output: 1x2x1x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x3x1x1x_, scale: [1, 1, 1, 2], output: 1x3x1x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x2x2x1x_, scale: [2, 2, 2, 2], border: [-2, 0], output: 1x1x2x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x1x2x1x_, scale: [4, 2, 2, 2], offset: [-1, 0], border: [1, 0],
         output: 1x2x2x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x2x2x1x_, scale: [2, 2, 4, 2], offset: [0, -1], border: [0, 1],
         output: 1x2x4x1x_}
  - id: ethos-u55/resize-alignment
    summary: RESIZE aligns the corners, or uses half-pixel centres.
    clause: Vela's compiler
    after: ethos-u55/resize-factor
    when: is_upscaled
    require: has_half_pixels or has_aligned_corners
    message: >-
      the scale {scale.values}, offset {offset.values} and border {border.values} give neither aligned corners nor
      half-pixel centres, and Vela needs one of them
    help: >-
      For half-pixel centres, use a scale of {2 * factor}/2, an offset of {1 - factor} and a border of {factor - 1}.
    passes: {in_t: i8, mode: NEAREST_NEIGHBOR}
    fails:
      - {in_t: i8, mode: NEAREST_NEIGHBOR, border: "shape = [1, 1]", output: 1x8x8x3x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x1x3x1x_, scale: [1, 2, 2, 2], output: 1x1x3x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x2x1x1x_, scale: [2, 2, 4, 2], output: 1x2x1x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x1x2x1x_, scale: [2, 1, 2, 2], output: 1x1x2x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x1x2x1x_, scale: [2, 4, 2, 2], output: 1x1x2x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x2x1x1x_, scale: [2, 2, 2, 2], offset: [2, 0], output: 1x1x1x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x2x2x1x_, scale: [2, 2, 4, 2], offset: [0, -2], output: 1x2x4x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x1x2x1x_, scale: [2, 2, 2, 2], offset: [0, 1], border: [0, -1],
         output: 1x1x1x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, scale: [4, 3, 4, 3], offset: [-1, -1], border: [2, 2], output: 1x6x6x3x_}
  - id: ethos-u55/resize-batch
    summary: RESIZE enlarges one image at a time.
    clause: Vela's compiler
    when: is_upscaled
    require: N == 1
    message: the batch is {N}, but the NPU resizes one image at a time
    help: Export the model with a batch of 1.
    passes:
      - {in_t: i8, mode: NEAREST_NEIGHBOR}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 2x1x1x1x_, scale: [2, 1, 2, 1], output: 2x1x1x1x_}
    fails: {in_t: i8, mode: NEAREST_NEIGHBOR, input: 2x4x4x3x_, output: 2x7x7x3x_}
