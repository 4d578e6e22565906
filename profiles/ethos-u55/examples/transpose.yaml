format: 1
# More examples for ../transpose.yaml.
examples:
  ethos-u55/transpose-fold:
    passes:
      - [2x256x256x2, 1x257x257x2]
      - [256x256x2xi8, 128x128x2xi32]
      - [2x256x256x2, 300x1x1x300]
      - [2x256x256x2, 2x2x2x16384]
      - [2x256x256x2, 1024x8x8x1]
      - in_out_t: i8
        input1: 3x2x256x256x_
        perms: [1, 0, 2, 3]
        output: 2x3x256x256x_
        replace:
          - return %output
          - |-
            %same = tosa.transpose %output {perms = array<i32: 0, 1, 2, 3>}
                : (tensor<2x3x256x256xi8>) -> tensor<2x3x256x256xi8>
              return %same
    fails:
      - in_out_t: i8
        input1: 2x2x256x257x_
        perms: [0, 2, 1, 3]
        output: 2x256x2x257x_
        replace:
          - "(%input1: tensor<2x2x256x257xi8>) -> tensor<2x256x2x257xi8> {"
          - |-
            (%x: tensor<2x2x256x257xi8>) -> tensor<2x256x2x257xi8> {
              %input1 = tosa.transpose %x {perms = array<i32: 0, 1, 2, 3>}
                : (tensor<2x2x256x257xi8>) -> tensor<2x2x256x257xi8>
      - [256x256x2xi8, 129x129x2xi32]
      - [2x256x256x2, 32769x2x2x1]
      - in_out_t: i32
        input1: 1x145x113x2x_
        perms: [2, 1, 0, 3]
        output: 113x145x1x2x_
        replace:
          - return %output
          - |-
            %same = tosa.transpose %output {perms = array<i32: 0, 1, 2, 3>}
                : (tensor<113x145x1x2xi32>) -> tensor<113x145x1x2xi32>
              return %same
      - in_out_t: i8
        input1: 256x257x1x1x_
        perms: [1, 0, 2, 3]
        output: 257x256x1x1x_
        replace:
          - "(%input1: tensor<256x257x1x1xi8>) -> tensor<257x256x1x1xi8> {"
          - |-
            (%x: tensor<256x257xi8>) -> tensor<257x256x1x1xi8> {
              %shape = tosa.const_shape {values = dense<[256, 257, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
              %input1 = tosa.reshape %x, %shape : (tensor<256x257xi8>, !tosa.shape<4>) -> tensor<256x257x1x1xi8>
  ethos-u55/transpose-steps:
    passes:
      - {in_out_t: i8, input1: 1x65537x_, perms: [1, 0], output: 65537x1x_}
      - {in_out_t: i8, input1: 256x2x2x_, perms: [2, 0, 1], output: 2x256x2x_}
      - {in_out_t: i32, input1: 1x1x257x2x_, perms: [3, 2, 0, 1], output: 2x257x1x1x_}
      - {in_out_t: i8, input1: 2x1x2x1x256x_, perms: [1, 4, 3, 2, 0], output: 1x256x1x2x2x_}
      - {in_out_t: i32, input1: 256x1x2x2x1x_, perms: [2, 4, 0, 3, 1], output: 2x1x256x2x1x_}
      - {in_out_t: i32, input1: 2x1x128x256x_, perms: [3, 2, 1, 0], output: 256x128x1x2x_}
      - {in_out_t: i8, input1: 1x256x2x2x2x_, perms: [2, 0, 3, 4, 1], output: 2x1x2x2x256x_}
      - {in_out_t: i8, input1: 2x128x2x64x1x_, perms: [0, 1, 3, 2, 4], output: 2x128x64x2x1x_}
      - {in_out_t: i8, input1: 1x2x2x256x1x2x_, perms: [3, 0, 5, 1, 2, 4], output: 256x1x2x2x2x1x_}
      - {in_out_t: i8, input1: 2x2x129x2x64x2x_, perms: [1, 0, 5, 2, 3, 4], output: 2x2x2x129x2x64x_}
      - {in_out_t: i8, input1: 128x1x2x129x1x_, perms: [3, 1, 0, 4, 2], output: 129x1x128x1x2x_}
      - {in_out_t: i8, input1: 129x64x1x1x1x2x_, perms: [3, 1, 2, 4, 0, 5], output: 1x64x1x1x129x2x_}
      - {in_out_t: i8, input1: 2x1x128x128x2x1x_, perms: [4, 3, 1, 5, 2, 0], output: 2x128x1x1x128x2x_}
      - {in_out_t: i32, input1: 1x129x128x2x_, perms: [0, 3, 2, 1], output: 1x2x128x129x_}
      - {in_out_t: i32, input1: 2x8193x2x1x_, perms: [1, 2, 3, 0], output: 8193x2x1x2x_}
      - {in_out_t: i8, input1: 1x2x256x256x_, perms: [3, 0, 1, 2], output: 256x1x2x256x_}
    fails:
      - in_out_t: i8
        input1: 2x2x256x257x_
        perms: [0, 2, 1, 3]
        output: 2x256x2x257x_
        replace:
          - "(%input1: tensor<2x2x256x257xi8>) -> tensor<2x256x2x257xi8> {"
          - |-
            (%x: tensor<263168xi8>) -> tensor<2x256x2x257xi8> {
              %shape = tosa.const_shape {values = dense<[2, 2, 256, 257]> : tensor<4xindex>} : () -> !tosa.shape<4>
              %input1 = tosa.reshape %x, %shape : (tensor<263168xi8>, !tosa.shape<4>) -> tensor<2x2x256x257xi8>
      - in_out_t: i8
        input1: 2x2x256x257x_
        perms: [0, 2, 1, 3]
        output: 2x256x2x257x_
        replace:
          - "(%input1: tensor<2x2x256x257xi8>) -> tensor<2x256x2x257xi8> {"
          - |-
            (%x: tensor<2x1x2x256x257xi8>) -> tensor<2x256x2x257xi8> {
              %shape = tosa.const_shape {values = dense<[2, 2, 256, 257]> : tensor<4xindex>} : () -> !tosa.shape<4>
              %input1 = tosa.reshape %x, %shape : (tensor<2x1x2x256x257xi8>, !tosa.shape<4>) -> tensor<2x2x256x257xi8>
              %other = tosa.identity %input1 : (tensor<2x2x256x257xi8>) -> tensor<2x2x256x257xi8>
      - in_out_t: i8
        input1: 2x2x256x257x_
        perms: [0, 2, 1, 3]
        output: 2x256x2x257x_
        replace:
          - "(%input1: tensor<2x2x256x257xi8>) -> tensor<2x256x2x257xi8> {"
          - |-
            (%x: tensor<2x2x256x257xi8>) -> tensor<2x256x2x257xi8> {
              %input1 = tosa.transpose %x {perms = array<i32: 0, 1, 2, 3>}
                : (tensor<2x2x256x257xi8>) -> tensor<2x2x256x257xi8>
              %other = tosa.identity %input1 : (tensor<2x2x256x257xi8>) -> tensor<2x2x256x257xi8>
      - {in_out_t: i8, input1: 2x1x16385x2x1x_, perms: [2, 0, 4, 1, 3], output: 16385x2x1x1x2x_}
      - {in_out_t: i8, input1: 2x1x1x16384x2x2x_, perms: [0, 4, 5, 3, 2, 1], output: 2x2x2x16384x1x1x_}
      - {in_out_t: i32, input1: 2x1x2x2x16384x1x_, perms: [0, 1, 2, 5, 4, 3], output: 2x1x2x1x16384x2x_}
      - {in_out_t: i8, input1: 1x2x2x16385x2x_, perms: [0, 2, 1, 3, 4], output: 1x2x2x16385x2x_}
      - {in_out_t: i32, input1: 2x129x2x2x128x_, perms: [4, 0, 3, 1, 2], output: 128x2x2x129x2x_}
      - {in_out_t: i8, input1: 1x32769x2x1x_, perms: [2, 1, 0, 3], output: 2x32769x1x1x_}
      - {in_out_t: i8, input1: 1x32769x1x2x_, perms: [3, 2, 0, 1], output: 2x1x1x32769x_}
      - {in_out_t: i32, input1: 2x2x64x1x129x_, perms: [3, 1, 2, 0, 4], output: 1x2x64x2x129x_}
      - {in_out_t: i32, input1: 16385x2x2x1x_, perms: [2, 0, 3, 1], output: 2x16385x1x2x_}
