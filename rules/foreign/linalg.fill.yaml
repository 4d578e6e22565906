format: 1
op: linalg.fill
summary: Gives a tensor of another's shape with one scalar throughout.
inputs:
  scalar: {type: any}
  init: {type: T, shape: S}
outputs:
  result: {type: T, shape: S}
fixes:
  constant:
    for: operator/foreign
    summary: A static `linalg.fill` with a constant becomes a constant.
    safety: safe
    when: T != 'index' and known(S) and scalar.element == T and known(scalar.value)
    build:
      result: {op: CONST, values: scalar.value, output_type: T, output_shape: S}
    example: |
      func.func @main() -> tensor<2x3xf32> {
        %0 = arith.constant 1.5 : f32
        %1 = tensor.empty() : tensor<2x3xf32>
        %2 = linalg.fill ins(%0 : f32) outs(%1 : tensor<2x3xf32>) -> tensor<2x3xf32>
        return %2 : tensor<2x3xf32>
      }
