format: 1
op: VARIABLE
limits:
  MAX_LOG2_SIZE: >-
    max([bit_length(product(placeholders_as_dynamic(var_shape)) * ((bits(type) + 7) // 8)) - 1]
    + [bit_length(size) for size in var_shape])
checks:
  - amends: initial-shape
    fails:
      - "tosa.variable @state = dense<0.0> : tensor<4xf32>"
      - '"tosa.variable"() <{name = "state", type = tensor<4xf32>, initial_value = dense<0.0> : tensor<3xf32>}> : () -> ()'
