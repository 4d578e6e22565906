format: 1
op: tensor.extract_slice
summary: Takes a window of a tensor, with a stride in each dimension. The result may leave out sizes of 1.
inputs:
  source: {type: T}
attributes:
  static_offsets: sizes
  static_sizes: sizes
  static_strides: sizes
outputs:
  result: {type: T}
fixes:
  slice:
    for: operator/foreign
    summary: A static `tensor.extract_slice` becomes a SLICE. For a stride, each group of elements is cut to its first.
    safety: safe
    let:
      steps: zip(static_sizes, static_strides)
      strided: "[d for d in range(source.rank) if static_sizes[d] > 1 and static_strides[d] > 1]"
    when: >-
      T != 'index' and source.rank == len(static_sizes) == len(static_strides) and result.size == product(static_sizes)
      and min(static_sizes + static_strides) >= 1 and min(static_offsets) >= 0
    build:
      window:
        op: SLICE
        input1: source
        start: static_offsets
        size: "[(size - 1) * stride + 1 for size, stride in steps]"
      thinned:
        op: RESHAPE
        each: d in strided
        chain: source if same_type(window, source) and max(static_offsets) == 0 else window
        input1:
          op: SLICE
          input1:
            op: RESHAPE
            input1:
              op: PAD
              input1: {op: RESHAPE, input1: previous, shape: "around(previous.shape, d)"}
              padding: [0, 0, 0, "static_strides[d] - 1", 0, 0]
              pad_const: 0
            shape: "[product(static_sizes[:d + 1]), static_strides[d], product(previous.shape[d + 1:])]"
          start: [0, 0, 0]
          size: "[product(static_sizes[:d + 1]), 1, product(previous.shape[d + 1:])]"
        shape: with_item(previous.shape, d, static_sizes[d])
      result: {op: RESHAPE, input1: thinned, shape: result.shape, if_needed: true}
    example: |
      func.func @main(%x: tensor<3x7x8xf32>) -> tensor<3x2xf32> {
        %0 = tensor.extract_slice %x[2, 1, 3] [1, 3, 2] [1, 2, 4] : tensor<3x7x8xf32> to tensor<3x2xf32>
        return %0 : tensor<3x2xf32>
      }
