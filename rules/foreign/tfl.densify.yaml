format: 1
op: tfl.densify
summary: Expands a sparse constant when the model is loaded.
inputs:
  input: {type: T, shape: S}
outputs:
  output: {type: T, shape: S}
fixes:
  remove:
    for: operator/foreign
    summary: "`tfl.densify` of a constant that is already dense goes."
    safety: safe
    when: input.producer == 'CONST'
    message: removed a tfl.densify of a dense constant
    help: removes it, once its constant is dense
    build: {output: input}
    example: |
      func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
        %0 = "tosa.const"() <{values = dense<[0.0, 2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
        %1 = "tfl.densify"(%0) : (tensor<2xf32>) -> tensor<2xf32>
        %2 = tosa.add %x, %1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
        return %2 : tensor<2xf32>
      }
