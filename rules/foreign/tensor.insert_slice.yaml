format: 1
op: tensor.insert_slice
summary: Replaces a window of a tensor, with a stride in each dimension. The source may leave out sizes of 1.
inputs:
  source: {type: T}
  dest: {type: T, shape: S}
attributes:
  static_offsets: sizes
  static_sizes: sizes
  static_strides: sizes
outputs:
  result: {type: T, shape: S}
fixes:
  concat:
    for: operator/foreign
    summary: >-
      A static `tensor.insert_slice` becomes CONCATs of the source with SLICEs of what surrounds it. For a stride, the
      source is first spread out, and a SELECT fills the gaps.
    safety: safe
    let:
      steps: zip(static_sizes, static_strides)
      strided: "[d for d in range(len(S)) if static_sizes[d] > 1 and static_strides[d] > 1]"
      spans: "[(size - 1) * stride + 1 for size, stride in steps]"
      ends: "[offset + span for offset, span in zip(static_offsets, spans)]"
      origin: "[0 for size in S]"
    when: >-
      T != 'index' and known(S) and len(S) == len(static_offsets) == len(static_sizes) == len(static_strides)
      and source.size == product(static_sizes) and min(static_sizes + static_strides) >= 1 and min(static_offsets) >= 0
      and all(end <= size for end, size in zip(ends, S))
    build:
      whole: {op: RESHAPE, input1: source, shape: static_sizes, if_needed: true}
      spread:
        op: RESHAPE
        each: d in strided
        chain: whole
        input1:
          op: PAD
          input1: {op: RESHAPE, input1: previous, shape: "[product(previous.shape[:d + 1]), 1, product(static_sizes[d + 1:])]"}
          padding: [0, 0, 0, "static_strides[d] - 1", 0, 0]
          pad_const: 0
        shape: with_item(previous.shape, d, static_sizes[d] * static_strides[d])
      trimmed: {op: SLICE, input1: spread, start: origin, size: spans}
      covered: {op: SLICE, input1: dest, start: static_offsets, size: spans}
      interleaved:
        op: SELECT
        each: d in strided
        chain: trimmed
        input1:
          op: CONST
          values: "[index % static_strides[d] == 0 for index in range(spans[d])]"
          output_type: bool
          output_shape: with_item([1 for size in S], d, spans[d])
        input2: previous
        input3: covered
      # From the last dimension to the first, the window grows to the whole size.
      before:
        op: SLICE
        each: d in range(len(S))
        input1: dest
        start: static_offsets[:d] + origin[d:]
        size: spans[:d] + [static_offsets[d]] + S[d + 1:]
      after:
        op: SLICE
        each: d in range(len(S))
        input1: dest
        start: static_offsets[:d] + [ends[d]] + origin[d + 1:]
        size: spans[:d] + [S[d] - ends[d]] + S[d + 1:]
      result:
        op: CONCAT
        each: d in [d for d in range(len(S))[::-1] if spans[d] < S[d]]
        chain: interleaved if len(strided) > 0 else whole
        input1: ([before[d]] if static_offsets[d] > 0 else []) + [previous] + ([after[d]] if ends[d] < S[d] else [])
        axis: d
    example: |
      func.func @main(%x: tensor<3x2xf32>, %y: tensor<3x7x8xf32>) -> tensor<3x7x8xf32> {
        %0 = tensor.insert_slice %x into %y[2, 1, 3] [1, 3, 2] [1, 2, 4] : tensor<3x2xf32> into tensor<3x7x8xf32>
        return %0 : tensor<3x7x8xf32>
      }
