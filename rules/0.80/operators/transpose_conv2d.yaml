format: 1
op: TRANSPOSE_CONV2D
attributes:
  out_shape: [shape_n, shape_h, shape_w, shape_c]
let:
  sides: >-
    [('height', IH, first_known([OH, placeholders_as_dynamic(out_shape)[1]]), KH, stride_y, out_pad_top, out_pad_bottom),
     ('width', IW, first_known([OW, placeholders_as_dynamic(out_shape)[2]]), KW, stride_x, out_pad_left, out_pad_right)]
checks:
  - id: out-shape
    summary: out_shape is the output's shape. MLIR writes -1 for a size that it leaves to the output's type.
    clause: Arguments
    after: output-size
    each: given, size in zip(out_shape, [N, OH, OW, OC])
    require: given == -1 or (given >= 1 and given == size)
    message: out_shape is {out_shape}, but the output has the shape {[N, OH, OW, OC]}
    help: Make out_shape repeat the output's shape.
    passes: {out_shape: [-1, 19, 19, -1]}
    fails:
      - {out_shape: [1, 18, 19, 6]}
      - {out_shape: [1, 19, 19, 7]}
      - {out_shape: [-2, 19, 19, 6]}
      - {flags: --profile dialect, input: "*x_", output: "*x_", out_shape: [0, 19, 19, 6]}
  - amends: stride-positive
    passes: {stride: [1, 1], output: 1x11x11x6x_, out_shape: [1, 11, 11, 6]}
  - amends: output-size
    passes: [{}, {flags: --profile dialect, output: "*x_"}]
    fails:
      - {output: 1x18x19x6x_}
      - {output: 1x19x20x6x_}
      - {flags: --profile dialect, output: "*x_", out_shape: [1, 18, 19, 6]}
      - {flags: --profile dialect, output: "*x_", out_shape: [1, 19, 18, 6]}
example: {out_shape: [1, 19, 19, 6]}
