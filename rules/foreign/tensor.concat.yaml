format: 1
op: tensor.concat
summary: Joins tensors along a dimension.
inputs:
  parts: {type: T, list: true}
attributes:
  dim: int
outputs:
  result: {type: T}
fixes:
  concat:
    for: operator/foreign
    summary: "`tensor.concat` becomes CONCAT."
    safety: safe
    when: T != 'index'
    build:
      result: {op: CONCAT, input1: parts, axis: dim}
    example: |
      func.func @main(%x: tensor<2x3xf32>, %y: tensor<2x1xf32>) -> tensor<2x4xf32> {
        %0 = tensor.concat dim(1) %x, %y : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x4xf32>
        return %0 : tensor<2x4xf32>
      }
