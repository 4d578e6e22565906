format: 1
op: [tensor.empty, tensor.from_elements, tensor.splat]
summary: Makes a tensor of unspecified elements, of the given scalars, or of one scalar throughout.
inputs:
  scalars: {type: any, list: true}
outputs:
  result: {type: T, shape: S}
fixes:
  constant:
    for: operator/foreign
    summary: A static tensor that is made of constant scalars becomes a constant.
    safety: safe
    when: >-
      op != 'tensor.empty' and T != 'index' and known(S) and len(scalars) > 0
      and all(scalar.element == T and known(scalar.value) for scalar in scalars)
    build:
      result: {op: CONST, values: "[scalar.value for scalar in scalars]", output_type: T, output_shape: S}
    example: |
      func.func @main() -> (tensor<2x3xf32>, tensor<2xf32>) {
        %a = arith.constant 1.5 : f32
        %b = arith.constant -0.0 : f32
        %0 = tensor.splat %a : tensor<2x3xf32>
        %1 = tensor.from_elements %a, %b : tensor<2xf32>
        return %0, %1 : tensor<2x3xf32>, tensor<2xf32>
      }
  tile:
    for: operator/foreign
    summary: A static tensor that repeats the only element of another becomes a RESHAPE and a TILE.
    safety: safe
    let:
      single: scalars[0].sources[0]
    when: >-
      op != 'tensor.empty' and T != 'index' and known(S) and len(scalars) == 1
      and scalars[0].producer == 'tensor.extract' and single.size == 1
    build:
      ranked: {op: RESHAPE, input1: single, shape: "[1 for size in S]"}
      tiled: {op: TILE, input1: ranked, multiples: S}
      result: tiled if result.size > 1 else ranked
    example: |
      func.func @main(%x: tensor<f32>) -> tensor<2x3xf32> {
        %0 = "tensor.extract"(%x) : (tensor<f32>) -> f32
        %1 = tensor.splat %0 : tensor<2x3xf32>
        return %1 : tensor<2x3xf32>
      }
  zeros:
    for: operator/foreign
    summary: A static `tensor.empty` that slices or a product are written into becomes a constant of zeros.
    safety: safe
    when: >-
      op == 'tensor.empty' and T != 'index' and known(S) and len(result.users) > 0
      and all(user == 'tensor.insert_slice' or 'matmul' in user for user in result.users)
    build:
      result: {op: CONST, values: 0, output_type: T, output_shape: S}
    example: |
      func.func @main(%x: tensor<2xf32>) -> tensor<4xf32> {
        %0 = tensor.empty() : tensor<4xf32>
        %1 = tensor.insert_slice %x into %0[0] [2] [1] : tensor<2xf32> into tensor<4xf32>
        %2 = tensor.insert_slice %x into %1[2] [2] [1] : tensor<2xf32> into tensor<4xf32>
        return %2 : tensor<4xf32>
      }
