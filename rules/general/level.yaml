format: 1
rules:
  - id: level/max-rank
    summary: No tensor's rank is above the level's MAX_RANK.
    clause: Levels
    breach: unsupported
    message: "{subject} has rank {value}, but {owner} allows at most {limit}"
    help: Merge neighbouring dimensions.
    passes:
      - 1x1x1x1x1x2xf32
      - |
        // flags: --extension variable
        tosa.variable @state : tensor<1x1x1x1x1x2xf32>
    fails:
      - 1x1x1x1x1x1x2xf32
      - |
        // flags: --extension variable
        tosa.variable @state : tensor<1x1x1x1x1x1x2xf32>
      - {flags: --spec 0.80, type: 1x1x1x1x1x1x2xf32}
  - id: level/max-log2-size
    summary: Every tensor's size in bytes, and every entry of a shape, fits in the level's MAX_LOG2_SIZE bits.
    clause: Levels
    breach: unsupported
    message: >-
      {subject} has a size that takes {value} bits to count, but {owner} allows {limit}: under {1 << limit}
      {'along each dimension, and twice that in bytes' if version == '0.80' else 'bytes'}
    help: Split the tensor.
    passes:
      - 2147483647xi8
      - {flags: --spec 0.80, type: 2147483647x2xi8}
      - {op: CONST_SHAPE, values: "2xindex = [1, 2147483647]"}
      - {op: ADD_SHAPE, spec: "1.1", input1: [1, 2147483646], input2: [1, 1]}
      - {op: ADD_SHAPE, spec: "1.1", input1: "shape = []", input2: "shape = []", output: shape<0>}
      - "// flags: --extension variable\ntosa.variable @state : tensor<536870911xf32>"
      - "// flags: --extension variable\ntosa.variable @state : tensor<2147483647xi8>"
      - "// flags: --spec 0.80\ntosa.variable @state : tensor<2147483647x2xi8>"
      - "// flags: --spec 0.80\ntosa.variable @state : tensor<1073741823xf32>"
    fails:
      - 2147483648xi8
      - {flags: --spec 0.80, type: 2147483648xi8}
      - {flags: --spec 0.80, type: 65536x65536xi8}
      - {op: CONST_SHAPE, values: "2xindex = [1, 2147483648]"}
      - {op: ADD_SHAPE, spec: "1.1", input1: [1, 2147483647], input2: [1, 1]}
      - {op: SUB_SHAPE, spec: "1.1", input1: [1, 2147483647], input2: [1, -1]}
      - {op: MUL_SHAPE, spec: "1.1", input1: [1, 65536], input2: [1, 32768]}
      - "// flags: --extension variable\ntosa.variable @state : tensor<536870912xf32>"
      - "// flags: --extension variable\ntosa.variable @state : tensor<2147483648xi1>"
      - "// flags: --spec 0.80\ntosa.variable @state : tensor<1073741824xf32>"
      - "// flags: --spec 0.80\ntosa.variable @state : tensor<65536x65536xi1>"
      - "// flags: --spec 0.80\ntosa.variable @state : tensor<2147483648xi8>"
  - id: level/max-kernel
    summary: Kernels, with their dilation, and padding are at most the level's MAX_KERNEL.
    clause: Levels
    breach: unsupported
    message: "{quantity} is {value}, but {owner} allows at most {limit} (MAX_KERNEL)"
    help: Split the operator.
    passes:
      - {op: MAX_POOL2D, input: 1x8192x8x3x_, kernel: [8192, 2], output: 1x1x4x3x_}
      - {op: MAX_POOL2D, input: 1x8x8192x3x_, kernel: [2, 8192], output: 1x4x1x3x_}
      - {op: CONV2D, input: 1x1x1x3x_, weight: 6x2x2x3x_, dilation: [4096, 4096], stride: [4096, 4096],
         pad: [8192, 8192, 8192, 8192]}
      - {op: CONV3D, input: 1x1x1x1x3x_, weight: 6x2x2x2x3x_, dilation: [4096, 4096, 4096],
         stride: [4096, 4096, 4096], pad: [8192, 8192, 8192, 8192, 8192, 8192]}
      - {op: DEPTHWISE_CONV2D, input: 1x1x1x3x_, weight: 2x2x3x2x_,
         dilation: [4096, 4096], stride: [4096, 4096], pad: [8192, 8192, 8192, 8192]}
      - {spec: "1.1", op: CONV2D_BLOCK_SCALED, input_data: 1x1x1x64x_, input_scale: 1x1x1x2x_,
         weight_data: 6x2x2x64x_, weight_scale: 6x2x2x2x_,
         dilation: [4096, 4096], stride: [4096, 4096], pad: [8192, 8192, 8192, 8192]}
      - {op: TRANSPOSE_CONV2D, input: 1x1x1x1x_, weight: 6x8192x8192x1x_, output: 1x8192x8192x6x_}
      - {op: TRANSPOSE_CONV2D, out_pad: [8192, 8192, 0, 0], output: 1x16403x19x6x_}
      - {op: TRANSPOSE_CONV2D, out_pad: [0, 0, 8192, 8192], output: 1x19x16403x6x_}
      - {op: RFFT2D, input_real: 1x8192x8192x_, output_real: 1x8192x4097x_, output_imag: 1x8192x4097x_}
    fails:
      - {op: MAX_POOL2D, input: 1x8193x8x3x_, kernel: [8193, 2], output: 1x1x4x3x_}
      - {op: MAX_POOL2D, kernel: [2, 8193]}
      - {op: MAX_POOL2D, pad: [8193, 0, 0, 0]}
      - {op: MAX_POOL2D, pad: [0, 8193, 0, 0]}
      - {op: MAX_POOL2D, pad: [0, 0, 8193, 0]}
      - {op: MAX_POOL2D, pad: [0, 0, 0, 8193]}
      - {op: CONV2D, pad: [8193, 0, 0, 0]}
      - {op: CONV2D, pad: [0, 8193, 0, 0]}
      - {op: CONV2D, pad: [0, 0, 8193, 0]}
      - {op: CONV2D, pad: [0, 0, 0, 8193]}
      - {op: CONV3D, pad: [8193, 0, 0, 0, 0, 0]}
      - {op: CONV3D, pad: [0, 8193, 0, 0, 0, 0]}
      - {op: CONV3D, pad: [0, 0, 8193, 0, 0, 0]}
      - {op: CONV3D, pad: [0, 0, 0, 8193, 0, 0]}
      - {op: CONV3D, pad: [0, 0, 0, 0, 8193, 0]}
      - {op: CONV3D, pad: [0, 0, 0, 0, 0, 8193]}
      - {op: TRANSPOSE_CONV2D, out_pad: [8193, 0, 0, 0]}
      - {op: TRANSPOSE_CONV2D, out_pad: [0, 8193, 0, 0]}
      - {op: TRANSPOSE_CONV2D, out_pad: [0, 0, 8193, 0]}
      - {op: TRANSPOSE_CONV2D, out_pad: [0, 0, 0, 8193]}
      - {op: CONV2D, dilation: [2731, 1]}
      - {op: CONV2D, dilation: [1, 2731]}
      - {op: CONV3D, dilation: [2731, 1, 1]}
      - {op: CONV3D, dilation: [1, 2731, 1]}
      - {op: CONV3D, dilation: [1, 1, 2731]}
      - {op: DEPTHWISE_CONV2D, pad: [8193, 0, 0, 0]}
      - {op: DEPTHWISE_CONV2D, pad: [0, 8193, 0, 0]}
      - {op: DEPTHWISE_CONV2D, pad: [0, 0, 8193, 0]}
      - {op: DEPTHWISE_CONV2D, pad: [0, 0, 0, 8193]}
      - {op: DEPTHWISE_CONV2D, dilation: [2731, 1]}
      - {op: DEPTHWISE_CONV2D, dilation: [1, 2731]}
      - {spec: "1.1", op: CONV2D_BLOCK_SCALED, pad: [8193, 0, 0, 0]}
      - {spec: "1.1", op: CONV2D_BLOCK_SCALED, pad: [0, 8193, 0, 0]}
      - {spec: "1.1", op: CONV2D_BLOCK_SCALED, pad: [0, 0, 8193, 0]}
      - {spec: "1.1", op: CONV2D_BLOCK_SCALED, pad: [0, 0, 0, 8193]}
      - {spec: "1.1", op: CONV2D_BLOCK_SCALED, dilation: [2731, 1]}
      - {spec: "1.1", op: CONV2D_BLOCK_SCALED, dilation: [1, 2731]}
      - {op: TRANSPOSE_CONV2D, weight: 6x8193x3x3x_}
      - {op: TRANSPOSE_CONV2D, weight: 6x3x8193x3x_}
      - {op: RFFT2D, input_real: 1x8193x8x_, output_real: 1x8193x5x_, output_imag: 1x8193x5x_}
      - {op: RFFT2D, input_real: 1x4x8193x_}
  - id: level/max-stride
    summary: Strides are at most the level's MAX_STRIDE.
    clause: Levels
    breach: unsupported
    message: "{quantity} is {value}, but {owner} allows at most {limit} (MAX_STRIDE)"
    help: Split the operator.
    passes:
      - {op: MAX_POOL2D, input: 1x2x8x3x_, stride: [8192, 2], output: 1x1x4x3x_}
      - {op: MAX_POOL2D, input: 1x8x2x3x_, stride: [2, 8192], output: 1x4x1x3x_}
      - {op: CONV2D, input: 1x3x3x3x_, stride: [8192, 8192], output: 1x1x1x6x_}
      - {op: DEPTHWISE_CONV2D, input: 1x3x3x3x_, stride: [8192, 8192], output: 1x1x1x6x_}
      - {op: TRANSPOSE_CONV2D, input: 1x1x1x3x_, stride: [8192, 8192], output: 1x3x3x6x_}
      - {spec: "1.1", op: CONV2D_BLOCK_SCALED, input_data: 1x3x3x64x_, input_scale: 1x3x3x2x_, stride: [8192, 8192],
         output: 1x1x1x6x_}
      - {op: CONV3D, input: 1x3x3x3x3x_, stride: [8192, 8192, 8192], output: 1x1x1x1x6x_}
    fails:
      - {op: MAX_POOL2D, input: 1x2x8x3x_, stride: [8193, 2], output: 1x1x4x3x_}
      - {op: MAX_POOL2D, stride: [2, 8193]}
      - {op: CONV2D, stride: [8193, 2]}
      - {op: CONV2D, stride: [2, 8193]}
      - {op: DEPTHWISE_CONV2D, stride: [8193, 2]}
      - {op: DEPTHWISE_CONV2D, stride: [2, 8193]}
      - {op: TRANSPOSE_CONV2D, stride: [8193, 2]}
      - {op: TRANSPOSE_CONV2D, stride: [2, 8193]}
      - {spec: "1.1", op: CONV2D_BLOCK_SCALED, stride: [8193, 2]}
      - {spec: "1.1", op: CONV2D_BLOCK_SCALED, stride: [2, 8193]}
      - {op: CONV3D, stride: [8193, 2, 2]}
      - {op: CONV3D, stride: [2, 8193, 2]}
      - {op: CONV3D, stride: [2, 2, 8193]}
  - id: level/max-scale
    summary: An image grows by at most the level's MAX_SCALE.
    clause: Levels
    breach: unsupported
    message: "{quantity} is {value}, but {owner} allows at most {limit} (MAX_SCALE)"
    help: Resize in two steps, which may pick and weigh other pixels.
    passes:
      - {op: RESIZE, scale: "shape = [256, 1, 2, 1]", output: 1x769x7x3x_}
      - {op: RESIZE, scale: [2, 1, 512, 2], output: 1x7x769x3x_}
    fails:
      - {op: RESIZE, scale: "shape = [257, 1, 2, 1]", output: 1x772x7x3x_}
      - {op: RESIZE, scale: [2, 1, 257, 1], output: 1x7x772x3x_}
  - id: level/max-tensor-list-size
    summary: A list of tensors is no longer than the level's MAX_TENSOR_LIST_SIZE.
    clause: Levels
    breach: unsupported
    message: "{quantity} is {value}, but {owner} allows at most {limit} (MAX_TENSOR_LIST_SIZE)"
    help: Split the list; a long CONCAT can be done in stages.
    passes:
      - {op: CONCAT, input1: 64 of 2x1x_, output: 2x64x_}
      - {op: CUSTOM, input_list: 64 of 1xf32, output_list: 64 of 1xf32}
      - {op: CONCAT_SHAPE, spec: "1.1", profile: {limits: {MAX_TENSOR_LIST_SIZE: 2}}}
    fails:
      - {op: CONCAT, input1: 65 of 2x1x_, output: 2x65x_}
      - {op: CUSTOM, input_list: 65 of 1xf32}
      - {op: CUSTOM, output_list: 65 of 1xf32}
      - {op: CONCAT_SHAPE, spec: "1.1", input: "65 of shape = [1]", output: shape<65>}
  - id: level/max-shape-len
    summary: A shape that operators compute with is no longer than the level's MAX_SHAPE_LEN.
    clause: Levels
    breach: unsupported
    message: "{quantity} is {value}, but {owner} allows at most {limit} (MAX_SHAPE_LEN)"
    help: Compute the shape in parts.
    passes:
      - |
        // flags: --spec 1.1 --extension shape
        func.func @main() {
          %ones = tosa.const_shape {values = dense<1> : tensor<16xindex>} : () -> !tosa.shape<16>
          %twos = tosa.exp2_shape %ones : (!tosa.shape<16>) -> !tosa.shape<16>
          return
        }
      - {op: MAX_SHAPE, spec: "1.1", input1: &sixteen [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1],
         input2: *sixteen, output: shape<16>}
      - {op: SLICE_SHAPE, spec: "1.1", input: *sixteen}
      - {op: CONCAT_SHAPE, spec: "1.1", input: "16 of shape = [1]", output: shape<16>}
    fails:
      - ["16", "17"]
      - {op: MAX_SHAPE, spec: "1.1", input1: &seventeen [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]}
      - {op: MAX_SHAPE, spec: "1.1", input2: *seventeen}
      - {op: SLICE_SHAPE, spec: "1.1", input: *seventeen}
      - {op: CONCAT_SHAPE, spec: "1.1", input: "17 of shape = [1]", output: shape<17>}
  - id: level/max-nesting
    summary: Control flow is nested no deeper than the level's MAX_NESTING.
    clause: Levels
    breach: unsupported
    message: control flow is nested {value} deep here, but {owner} allows at most {limit} (MAX_NESTING)
    help: Flatten the innermost branches with SELECT.
    passes: |
      // flags: --extension controlflow
      func.func @main(%c: tensor<i1>) {
        "tosa.cond_if"(%c, %c) ({ ^bb0(%c1: tensor<i1>):
        "tosa.cond_if"(%c1, %c1) ({ ^bb0(%c2: tensor<i1>):
        "tosa.cond_if"(%c2, %c2) ({ ^bb0(%c3: tensor<i1>):
        "tosa.cond_if"(%c3, %c3) ({ ^bb0(%c4: tensor<i1>):
        "tosa.cond_if"(%c4, %c4) ({ ^bb0(%c5: tensor<i1>):
        "tosa.cond_if"(%c5, %c5) ({ ^bb0(%c6: tensor<i1>):
        // six deep
        tosa.yield }, { ^bb0(%e: tensor<i1>): tosa.yield }) : (tensor<i1>, tensor<i1>) -> ()
        tosa.yield }, { ^bb0(%e: tensor<i1>): tosa.yield }) : (tensor<i1>, tensor<i1>) -> ()
        tosa.yield }, { ^bb0(%e: tensor<i1>): tosa.yield }) : (tensor<i1>, tensor<i1>) -> ()
        tosa.yield }, { ^bb0(%e: tensor<i1>): tosa.yield }) : (tensor<i1>, tensor<i1>) -> ()
        tosa.yield }, { ^bb0(%e: tensor<i1>): tosa.yield }) : (tensor<i1>, tensor<i1>) -> ()
        tosa.yield }, { ^bb0(%e: tensor<i1>): tosa.yield }) : (tensor<i1>, tensor<i1>) -> ()
        return
      }
    fails: [// six deep, '"tosa.cond_if"(%c6) ({ tosa.yield }, { tosa.yield }) : (tensor<i1>) -> ()']
