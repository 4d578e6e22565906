format: 1
examples:
  nearest-shift:
    passes:
      - {scale: [4, 2, 4, 2], border: [2, 2], output: 1x8x8x3x_,
         replace: &tflite ["> {\n", "> attributes {tfl.schema_version = 3} {\n"]}
      # Half-pixel centres along either side, then aligned corners.
      - {mode: NEAREST_NEIGHBOR, scale: [4, 2, 2, 2], offset: [-1, 0], border: [1, 0], output: 1x8x4x3x_, replace: *tflite}
      - {mode: NEAREST_NEIGHBOR, scale: [2, 2, 4, 2], offset: [0, -1], border: [0, 1], output: 1x4x8x3x_, replace: *tflite}
      - {mode: NEAREST_NEIGHBOR, scale: [14, 6, 14, 6], output: 1x8x8x3x_, replace: *tflite}
      - {mode: NEAREST_NEIGHBOR, scale: [4, 6, 4, 6], output: 1x3x3x3x_, replace: *tflite}
      # Every position is whole, or there is only one pixel to pick.
      - {mode: NEAREST_NEIGHBOR, scale: [2, 4, 2, 2], border: [-2, 0], output: 1x2x4x3x_, replace: *tflite}
      - {mode: NEAREST_NEIGHBOR, input: 1x1x4x3x_, scale: [5, 1, 2, 2], border: [4, 0], output: 1x5x4x3x_, replace: *tflite}
      # The converter writes none of these.
      - {mode: NEAREST_NEIGHBOR, scale: [4, 2, 2, 2], offset: [1, 0], border: [3, 0], output: 1x8x4x3x_, replace: *tflite}
      - {mode: NEAREST_NEIGHBOR, scale: [2, 2, 4, 2], offset: [0, 1], border: [0, 3], output: 1x4x8x3x_, replace: *tflite}
      - {mode: NEAREST_NEIGHBOR, scale: [14, 6, 4, 2], border: [0, 2], output: 1x8x8x3x_, replace: *tflite}
      - {mode: NEAREST_NEIGHBOR, scale: [8, 4, 8, 4], border: [4, 4], output: 1x8x8x3x_, replace: *tflite}
      - {mode: NEAREST_NEIGHBOR, scale: [3, 1, 3, 1], border: [2, 2], output: 1x12x12x3x_, replace: *tflite}
    fails:
      - {mode: NEAREST_NEIGHBOR, input: 1x2x6x3x_, scale: [6, 4, 2, 6], border: [2, -4], output: 1x3x2x3x_, replace: *tflite}
      - {mode: NEAREST_NEIGHBOR, input: 1x1x6x3x_, scale: [5, 1, 4, 6], border: [4, -2], output: 1x5x4x3x_,
         replace: ["> {\n", "> attributes {tf.entry_function = {}} {\n"]}
