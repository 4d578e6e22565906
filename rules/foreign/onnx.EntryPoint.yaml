format: 1
op: onnx.EntryPoint
summary: Tells onnx-mlir's runtime which function to call. It computes nothing.
fixes:
  remove:
    for: operator/foreign
    summary: The marker `onnx.EntryPoint` goes.
    safety: safe
    when: len(inputs + outputs) == 0
    message: removed the marker onnx.EntryPoint
    help: removes it, since it only names a function
    build: {outputs: []}
    example: |
      module {
        func.func @main_graph(%x: tensor<2xf32>) -> tensor<2xf32> {
          %0 = tosa.abs %x : (tensor<2xf32>) -> tensor<2xf32>
          return %0 : tensor<2xf32>
        }
        "onnx.EntryPoint"() {func = @main_graph} : () -> ()
      }
