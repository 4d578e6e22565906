format: 1
# More examples for ../transpose-conv2d.yaml.
examples:
  ethos-u55/transposed-stride:
    passes:
      - {in_t: i8, input: 1x1x1x1x_, weight: 1x1x1x1x_ = 1, bias: 1x_ = 0, stride: [3, 2], output: 1x1x1x1x_}
      - {in_t: i8, input: 1x1x1x1x_, weight: 1x1x1x1x_ = 1, bias: 1x_ = 0, stride: [3, 1], out_pad: [0, 1, 0, 0],
         output: 1x2x1x1x_}
      - {in_t: i8, input: 1x1x1x1x_, weight: 1x1x2x1x_ = 1, bias: 1x_ = 0, stride: [2, 2], out_pad: [1, 0, -1, 0],
         output: 1x2x1x1x_}
      - {in_t: i8, input: 1x1x1x1x_, weight: 1x2x1x1x_ = 1, bias: 1x_ = 0, stride: [3, 2], out_pad: [0, -1, 0, 0],
         output: 1x1x1x1x_}
      - {in_t: i8, input: 1x1x1x1x_, weight: 1x3x2x1x_ = 1, bias: 1x_ = 0, stride: [1, 3], out_pad: [0, 0, -1, 1],
         output: 1x3x2x1x_}
      - {in_t: i8, input: 1x1x1x1x_, weight: 1x1x1x1x_ = 1, bias: 1x_ = 0, stride: [3, 3], out_pad: [0, 0, 1, 0],
         output: 1x1x2x1x_}
      - {in_t: i8, input: 1x1x1x1x_, weight: 1x3x2x1x_ = 1, bias: 1x_ = 0, stride: [1, 2], out_pad: [-1, 0, 0, -1],
         output: 1x2x1x1x_}
      - {in_t: i8, input: 1x1x2x1x_, weight: 1x1x1x1x_ = 1, bias: 1x_ = 0, stride: [1, 2], output: 1x1x3x1x_}
      - {in_t: i8, input: 1x1x1x1x_, weight: 1x3x1x1x_ = 1, bias: 1x_ = 0, stride: [2, 1], out_pad: [-1, 0, 0, 0],
         output: 1x2x1x1x_}
    fails:
      - {in_t: i8, input: 1x1x2x1x_, weight: 1x2x1x1x_ = 1, bias: 1x_ = 0, stride: [2, 2], out_pad: [-1, 1, 0, 0],
         output: 1x2x3x1x_}
      - {in_t: i8, input: 1x1x2x1x_, weight: 1x1x1x1x_ = 1, bias: 1x_ = 0, stride: [2, 3], output: 1x1x4x1x_}
      - {in_t: i8, input: 1x2x2x1x_, weight: 1x1x1x1x_ = 1, bias: 1x_ = 0, stride: [1, 2], output: 1x2x3x1x_}
      - {in_t: i8, input: 1x2x2x1x_, weight: 1x2x1x1x_ = 1, bias: 1x_ = 0, stride: [1, 2], out_pad: [0, 1, 0, 0],
         output: 1x4x3x1x_}
      - {in_t: i8, input: 1x2x1x1x_, weight: 1x2x1x1x_ = 1, bias: 1x_ = 0, stride: [3, 1], output: 1x5x1x1x_}
      - {in_t: i8, input: 1x1x2x1x_, weight: 1x3x1x1x_ = 1, bias: 1x_ = 0, stride: [2, 1], output: 1x3x2x1x_}
      - {in_t: i8, input: 1x2x2x1x_, weight: 1x3x2x1x_ = 1, bias: 1x_ = 0, stride: [2, 1], out_pad: [0, 0, -1, 0],
         output: 1x5x2x1x_}
