format: 1
op: tf.NoOp
summary: TensorFlow's marker for an order of execution. It computes nothing.
fixes:
  remove:
    for: operator/foreign
    summary: The marker `tf.NoOp` goes.
    safety: safe
    when: len(inputs + outputs) == 0
    message: removed the marker tf.NoOp
    help: removes it, since it does nothing
    build: {outputs: []}
    example: |
      func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
        "tf.NoOp"() : () -> ()
        %0 = tosa.abs %x : (tensor<2xf32>) -> tensor<2xf32>
        return %0 : tensor<2xf32>
      }
