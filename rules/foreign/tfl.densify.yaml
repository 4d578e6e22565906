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
    summary: "`tfl.densify` of a constant that is dense, or is made so, goes."
    safety: safe
    # The second case is the condition of the sparse constant's own fix, so that a check can offer the two together.
    when: >
      input.producer == 'CONST' or (input.producer in ['tfl.pseudo_sparse_const', 'tfl.pseudo_sparse_qconst']
      and input.producer.compressed_data.element == input.element
      and known(densified(input.producer.compressed_data, input.producer.s_param, input)))
    message: removed a tfl.densify of a dense constant
    help: removes it, and stores its constant as a dense tosa.const
    build: {output: input}
    example: |
      func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
        %0 = "tosa.const"() <{values = dense<[0.0, 2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
        %1 = "tfl.densify"(%0) : (tensor<2xf32>) -> tensor<2xf32>
        %2 = tosa.add %x, %1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
        return %2 : tensor<2xf32>
      }
