format: 1
# More examples for ../convolutions.yaml.
examples:
  ethos-u55/convolution-stride:
    passes:
      - [&no-pad "0, 0, 0, 0, 0, 0, 0, 0", "0, 0, 0, 1, 0, 1, 0, 0"]
      - [*no-pad, "0, 0, 1, 2, 0, 0, 0, 0"]
      - [*no-pad, "0, 0, 0, 0, 1, 3, 0, 0"]
      - [*no-pad, "0, 1, 1, 0, 0, 0, 0, 0"]
      - [*no-pad, "0, 0, 1, 0, 0, 0, 1, 0"]
      - [&no-fill "0, 0, 0, 0]> : tensor<8xindex>\n#fill = dense<0>",
         "1, 0, 0, 0]> : tensor<8xindex>\n#fill = dense<1>"]
      - [*no-fill, "1, 0, 0, 0]> : tensor<8xindex>\n#fill = dense<-1>"]
      - ["0>\n#outer_pad = dense<[0, 0, 0", "3>\n#outer_pad = dense<[0, 0, 1"]
      - {in_t: i8, weight: 3x3x3x2x_ = 1, bias: 6x_ = 0, stride: [3, 2], output: 1x3x4x6x_}
      - {op: CONV2D, in_t: i8, input: 1x1x5x1x_, weight: 1x1x1x1x_ = 1, output: 1x2x2x1x_, stride: [1, 4],
         pad: [0, 1, 0, 0], bias: 1x_ = 0}
      - {op: CONV3D, in_t: i8, input: 1x3x1x7x1x_, weight: 1x1x1x3x1x_ = 1, output: 1x3x1x2x1x_, stride: [1, 1, 4],
         dilation: [1, 1, 1], pad: [0, 0, 0, 0, 0, 0], bias: 1x_ = 0}
      - {op: DEPTHWISE_CONV2D, in_t: i8, input: 1x7x3x1x_, weight: 3x2x1x2x_ = 1, output: 1x2x2x2x_, stride: [4, 1],
         bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x1x2x1x_, weight: 1x2x1x1x_ = 1, output: 1x1x2x1x_, stride: [4, 1],
         pad: [0, 1, 0, 0], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x2x3x1x_, weight: 1x2x2x1x_ = 1, output: 1x1x1x1x_, stride: [4, 4],
         dilation: [1, 2], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x2x6x1x_, weight: 1x1x2x1x_ = 1, output: 1x2x2x1x_, stride: [1, 4],
         dilation: [2, 1], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x7x1x1x_, weight: 1x3x1x1x_ = 1, output: 1x2x1x1x_, stride: [4, 2],
         dilation: [1, 5], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x2x1x1x_, weight: 1x1x2x1x_ = 1, output: 1x2x2x1x_, stride: [1, 4],
         pad: [0, 0, 5, 0], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x5x4x1x_, weight: 1x1x1x1x_ = 1, output: 1x2x2x1x_, stride: [4, 4],
         pad: [0, 0, 0, 1], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x2x16x1x_, weight: 1x2x3x1x_ = 1, output: 1x2x2x1x_, stride: [1, 9],
         dilation: [1, 3], pad: [0, 1, 0, 0], bias: 1x_ = 0}
      - op: CONV3D
        in_t: i8
        weight: 6x1x3x3x3x_ = 1
        bias: 6x_ = 0
        stride: [1, 6, 2]
        output: 1x9x2x4x6x_
        replace:
          - "(%input: tensor<1x9x9x9x3xi8>) -> tensor<1x9x2x4x6xi32> {"
          - |-
            (%x: tensor<1x8x9x9x3xi8>) -> tensor<1x9x2x4x6xi32> {
              %fill = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
              %depth = tosa.const_shape {values = dense<[0, 0, 1, 0, 0, 0, 0, 0, 0, 0]> : tensor<10xindex>}
                : () -> !tosa.shape<10>
              %input = tosa.pad %x, %depth, %fill
                : (tensor<1x8x9x9x3xi8>, !tosa.shape<10>, tensor<1xi8>) -> tensor<1x9x9x9x3xi8>
    fails:
      - [*no-pad, "0, 0, 1, 0, 0, 0, 0, 0"]
      - [*no-pad, "0, 0, 0, 0, 1, 0, 0, 0"]
      - [*no-pad, "0, 0, 1, 1, 2, 2, 0, 0"]
      - {op: CONV3D, in_t: i8, weight: 6x2x3x3x3x_ = 1, bias: 6x_ = 0, stride: [1, 6, 2], output: 1x8x2x4x6x_}
      - {op: CONV3D, in_t: i8, input: 1x2x2x6x1x_, weight: 1x1x1x2x1x_ = 1, output: 1x3x2x2x1x_, stride: [1, 1, 4],
         dilation: [1, 1, 1], pad: [0, 1, 0, 0, 0, 0], bias: 1x_ = 0}
      - {op: CONV3D, in_t: i8, input: 1x2x1x7x1x_, weight: 1x1x1x1x1x_ = 1, output: 1x3x1x2x1x_, stride: [1, 4, 6],
         dilation: [1, 1, 1], pad: [1, 0, 0, 0, 0, 0], bias: 1x_ = 0}
      - {op: CONV3D, in_t: i8, input: 1x1x5x1x1x_, weight: 1x1x1x1x1x_ = 1, output: 1x3x2x1x1x_, stride: [1, 4, 9],
         dilation: [1, 1, 1], pad: [1, 1, 0, 0, 0, 0], bias: 1x_ = 0}
      - {op: DEPTHWISE_CONV2D, in_t: i8, input: 1x2x5x1x_, weight: 1x1x1x1x_ = 1, output: 1x2x2x1x_, stride: [1, 4],
         dilation: [1, 2], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x7x3x1x_, weight: 1x3x1x1x_ = 1, output: 1x1x2x1x_, stride: [1, 4],
         dilation: [3, 3], pad: [0, 0, 2, 0], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x5x4x1x_, weight: 1x1x2x1x_ = 1, output: 1x2x1x1x_, stride: [4, 1],
         dilation: [1, 3], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x1x7x1x_, weight: 1x1x2x1x_ = 1, output: 1x1x2x1x_, stride: [2, 6],
         pad: [0, 0, 0, 1], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x7x1x2x_, weight: 1x2x1x2x_ = 1, output: 1x2x1x1x_, stride: [4, 4],
         dilation: [2, 3], bias: 1x_ = 0}
