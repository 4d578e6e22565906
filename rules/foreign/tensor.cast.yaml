format: 1
op: tensor.cast
summary: Changes what a type says of a tensor's shape, and nothing of the tensor.
inputs:
  source: {type: T, shape: S}
outputs:
  dest: {type: T, shape: S}
computes: source
fixes:
  remove:
    for: operator/foreign
    summary: A `tensor.cast` between equal types goes.
    safety: safe
    with_pinning: true
    when: same_type(source, dest)
    message: removed a tensor.cast that says nothing
    help: removes it, since it says nothing
    build: {dest: source}
    example: |
      func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
        %0 = tensor.cast %x : tensor<2xf32> to tensor<2xf32>
        %1 = tosa.abs %0 : (tensor<2xf32>) -> tensor<2xf32>
        return %1 : tensor<2xf32>
      }
