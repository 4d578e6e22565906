format: 1
# More examples for ../resize.yaml.
examples:
  ethos-u55/resize-mode:
    fails:
      - {in_t: i8, out_t: i32, input: 1x1x2x1x_, scale: [1, 1, 3, 3], output: 1x1x2x1x_}
      - {in_t: i8, out_t: i32, input: 1x2x2x1x_, scale: [2, 2, 1, 1], output: 1x2x2x1x_}
      - {in_t: i8, out_t: i32, input: 1x2x1x1x_, scale: [2, 2, 2, 2], output: 1x2x1x1x_}
  ethos-u55/resize-factor:
    passes:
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
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x2x2x1x_, scale: [1, 1, 1, 1], border: [0, -1], output: 1x2x1x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x1x2x1x_, scale: [2, 1, 1, 1], output: 1x1x2x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x2x1x1x_, scale: [1, 1, 2, 1], output: 1x2x1x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x3x1x1x_, scale: [1, 1, 1, 2], output: 1x3x1x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x2x2x1x_, scale: [2, 2, 2, 2], border: [-2, 0], output: 1x1x2x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x1x2x1x_, scale: [4, 2, 2, 2], offset: [-1, 0], border: [1, 0],
         output: 1x2x2x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x2x2x1x_, scale: [2, 2, 4, 2], offset: [0, -1], border: [0, 1],
         output: 1x2x4x1x_}
  ethos-u55/resize-alignment:
    fails:
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x1x3x1x_, scale: [1, 2, 2, 2], output: 1x1x3x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x2x1x1x_, scale: [2, 2, 4, 2], output: 1x2x1x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x1x2x1x_, scale: [2, 1, 2, 2], output: 1x1x2x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x1x2x1x_, scale: [2, 4, 2, 2], output: 1x1x2x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x2x1x1x_, scale: [2, 2, 2, 2], offset: [2, 0], output: 1x1x1x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x2x2x1x_, scale: [2, 2, 4, 2], offset: [0, -2], output: 1x2x4x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x1x2x1x_, scale: [2, 2, 2, 2], offset: [0, 1], border: [0, -1],
         output: 1x1x1x1x_}
      - {in_t: i8, mode: NEAREST_NEIGHBOR, scale: [4, 3, 4, 3], offset: [-1, -1], border: [2, 2], output: 1x6x6x3x_}
