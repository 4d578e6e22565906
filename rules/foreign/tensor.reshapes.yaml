format: 1
op: [tensor.collapse_shape, tensor.expand_shape, tensor.reshape]
summary: Gives a tensor's elements another shape, in the same order.
inputs:
  source: {type: T}
  sizes: {type: any, list: true}
outputs:
  result: {type: T}
fixes:
  reshape:
    for: operator/foreign
    summary: It becomes a RESHAPE, where the new shape is static or follows from the number of elements.
    safety: safe
    with_pinning: true
    let:
      shape: result.shape if known(result.shape) else resolve(result.shape, source.shape)
    when: T != 'index' and known(shape)
    otherwise: "{'' if T == 'index' else 'its sizes are not static'}"
    build:
      result: {op: RESHAPE, input1: source, shape: shape}
    example:
      - |
        func.func @main(%x: tensor<6x1xf32>) -> tensor<2x3xf32> {
          %0 = tensor.collapse_shape %x [[0, 1]] : tensor<6x1xf32> into tensor<6xf32>
          %1 = tensor.expand_shape %0 [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
          return %1 : tensor<2x3xf32>
        }
