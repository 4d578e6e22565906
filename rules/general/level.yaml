format: 1
rules:
  - id: level/max-rank
    summary: No tensor's rank is above the level's MAX_RANK.
    clause: Levels
    message: "{subject} has rank {value}, but {owner} allows at most {limit}"
    help: Merge neighbouring dimensions.
    passes: 1x1x1x1x1x2xf32
    fails: 1x1x1x1x1x1x2xf32
  - id: level/max-log2-size
    summary: Every tensor's size in bytes, and every entry of a shape, fits in the level's MAX_LOG2_SIZE bits.
    clause: Levels
    message: >-
      {subject} has a size that takes {value} bits to count, but {owner} allows {limit}: under {1 << limit}
      {'along each dimension, and twice that in bytes' if version == '0.80' else 'bytes'}
    help: Split the tensor, or use --level none if the target takes larger ones.
    passes: 2147483647xi8
    fails: 2147483648xi8
  - id: level/max-kernel
    summary: Kernels, with their dilation, and padding are at most the level's MAX_KERNEL.
    clause: Levels
    message: "{quantity} is {value}, but {owner} allows at most {limit} (MAX_KERNEL)"
    help: Split the operator, or use --level none if the target takes more.
    passes: {op: MAX_POOL2D, input: 1x8192x8x3x_, kernel: [8192, 2], output: 1x1x4x3x_}
    fails: {op: MAX_POOL2D, input: 1x8193x8x3x_, kernel: [8193, 2], output: 1x1x4x3x_}
  - id: level/max-stride
    summary: Strides are at most the level's MAX_STRIDE.
    clause: Levels
    message: "{quantity} is {value}, but {owner} allows at most {limit} (MAX_STRIDE)"
    help: Split the operator, or use --level none if the target takes more.
    passes: {op: MAX_POOL2D, input: 1x2x8x3x_, stride: [8192, 2], output: 1x1x4x3x_}
    fails: {op: MAX_POOL2D, input: 1x2x8x3x_, stride: [8193, 2], output: 1x1x4x3x_}
  - id: level/max-scale
    summary: An image grows by at most the level's MAX_SCALE.
    clause: Levels
    message: "{quantity} is {value}, but {owner} allows at most {limit} (MAX_SCALE)"
    help: Resize in two steps, or use --level none if the target takes more.
    passes: {op: RESIZE, scale: "shape = [256, 1, 2, 1]", output: 1x769x7x3x_}
    fails: {op: RESIZE, scale: "shape = [257, 1, 2, 1]", output: 1x772x7x3x_}
  - id: level/max-tensor-list-size
    summary: A list of tensors is no longer than the level's MAX_TENSOR_LIST_SIZE.
    clause: Levels
    message: "{quantity} is {value}, but {owner} allows at most {limit} (MAX_TENSOR_LIST_SIZE)"
    help: Split the list; a long CONCAT can be done in stages.
    passes: {op: CONCAT, input1: 64 of 2x1x_, output: 2x64x_}
    fails: {op: CONCAT, input1: 65 of 2x1x_, output: 2x65x_}
  - id: level/max-shape-len
    summary: A shape that operators compute with is no longer than the level's MAX_SHAPE_LEN.
    clause: Levels
    message: "{quantity} is {value}, but {owner} allows at most {limit} (MAX_SHAPE_LEN)"
    help: Compute the shape in parts.
    passes: |
      // flags: --spec 1.1 --extension shape
      func.func @main() {
        %ones = tosa.const_shape {values = dense<1> : tensor<16xindex>} : () -> !tosa.shape<16>
        %twos = tosa.exp2_shape %ones : (!tosa.shape<16>) -> !tosa.shape<16>
        return
      }
    fails: ["16", "17"]
  - id: level/max-nesting
    summary: Control flow is nested no deeper than the level's MAX_NESTING.
    clause: Levels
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
