format: 1
op: tf.If
summary: Calls one of two functions. The TFLite converter leaves it in.
inputs:
  cond: {}
  input: {list: true}
attributes:
  then_branch: string
  else_branch: string
outputs:
  output: {list: true}
fixes:
  cond-if:
    for: operator/foreign
    summary: "`tf.If` becomes a COND_IF whose graphs call the two functions, where the target has EXT-CONTROLFLOW."
    safety: safe
    when: "'EXT-CONTROLFLOW' in features and (cond.rank == 0 or cond.exporter == 'tflite')"
    otherwise: "{'' if 'EXT-CONTROLFLOW' in features else 'COND_IF could take its place, but needs EXT-CONTROLFLOW'}"
    message: replaced tf.If with COND_IF
    help: replaces it with COND_IF
    build: &cond-if
      outputs: {op: COND_IF, like: this, condition: cond, input_list: input, then_graph: then_branch, else_graph: else_branch}
    example: |
      // flags: --extension controlflow
      func.func @main(%c: tensor<i1>, %x: tensor<2xf32>) -> tensor<2xf32> {
        %0 = "tf.If"(%c, %x) <{then_branch = @size, else_branch = @same}> : (tensor<i1>, tensor<2xf32>) -> tensor<2xf32>
        return %0 : tensor<2xf32>
      }
      func.func private @size(%x: tensor<2xf32>) -> tensor<2xf32> {
        %0 = tosa.abs %x : (tensor<2xf32>) -> tensor<2xf32>
        return %0 : tensor<2xf32>
      }
      func.func private @same(%x: tensor<2xf32>) -> tensor<2xf32> {
        return %x : tensor<2xf32>
      }
  cond-if-of-vector:
    for: operator/foreign
    summary: >-
      A `tf.If` whose condition is no scalar becomes a COND_IF in a file that is not from TFLite too. COND_IF reads the one element,
      as TFLite does, where TensorFlow takes any tensor that is not empty for true.
    safety: unsafe
    tolerance: 0
    when: "'EXT-CONTROLFLOW' in features"
    message: replaced tf.If with COND_IF, which reads the condition's element, where TensorFlow would take it for true
    help: replaces it with COND_IF, which reads the condition's element, where TensorFlow would take it for true
    build: *cond-if
    example: |
      // flags: --extension controlflow
      func.func @main(%c: tensor<1xi1>, %x: tensor<2xf32>) -> tensor<2xf32> {
        %0 = "tf.If"(%c, %x) <{then_branch = @same, else_branch = @same}> : (tensor<1xi1>, tensor<2xf32>) -> tensor<2xf32>
        return %0 : tensor<2xf32>
      }
      func.func private @same(%x: tensor<2xf32>) -> tensor<2xf32> {
        return %x : tensor<2xf32>
      }
