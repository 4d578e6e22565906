format: 1
op: [torch_c.from_builtin_tensor, torch_c.to_builtin_tensor]
summary: Converts between a tensor and torch-mlir's own type for it.
traits: [wraps]
inputs:
  operand: {type: any}
outputs:
  result: {type: any}
fixes:
  remove:
    for: operator/foreign
    summary: A cast to torch-mlir's type and back goes.
    safety: safe
    when: operand.producer == 'torch_c.from_builtin_tensor' and same_type(operand.sources[0], result)
    message: removed a cast to torch-mlir's type and back
    help: removes it, since it undoes the cast before it
    build: {result: "operand.sources[0]"}
    example: |
      func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
        %0 = torch_c.from_builtin_tensor %x : tensor<2xf32> -> !torch.vtensor<[2],f32>
        %1 = torch_c.to_builtin_tensor %0 : !torch.vtensor<[2],f32> -> tensor<2xf32>
        %2 = tosa.abs %1 : (tensor<2xf32>) -> tensor<2xf32>
        return %2 : tensor<2xf32>
      }
