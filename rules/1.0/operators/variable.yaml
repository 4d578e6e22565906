format: 1
op: VARIABLE
summary: Declares a tensor that keeps its value from one run to the next.
extends: variable-types
traits: [declares-variable]
attributes:
  var_shape: {kind: sizes, optional: true}  # variable/unranked says where it is missing
  type: {kind: type, type: in_out_t}
  initial_value: {kind: constant, type: in_out_t, optional: true}
limits:
  MAX_RANK: len(var_shape)
  MAX_LOG2_SIZE: bit_length(product(placeholders_as_dynamic(var_shape)) * ((bits(type) + 7) // 8))
checks:
  - id: size-positive
    summary: Each of a variable's sizes is at least 1.
    clause: tensor_size
    breach: invalid
    each: size in var_shape
    require: size >= 1 or (size == -1 and 'DYNAMIC-SIZES' in features)
    message: the variable has the shape {var_shape}, but each size must be static and at least 1
    help: Declare it with the sizes that it will hold.
    passes:
      - {}
      - [4xf32, 1xf32]
      - |
        // flags: --extension variable --extension dynamic-sizes
        tosa.variable @state : tensor<?xf32>
    fails:
      - ["= dense<0.0> : tensor<4xf32>", "= dense<0.0> : tensor<4xf32>\ntosa.variable @empty : tensor<0xf32>"]
      - |
        // flags: --extension variable
        tosa.variable @state : tensor<?xf32>
      - |
        // flags: --profile dialect
        tosa.variable @state : tensor<0xf32>
      - |
        // flags: --profile dialect
        "tosa.variable"() <{sym_name = "state", type = f32, var_shape = dense<-2> : tensor<1xindex>}> : () -> ()
  - id: initial-shape
    summary: The initial value has the variable's shape.
    clause: REQUIRE
    breach: invalid
    require: initial_value.shape == placeholders_as_dynamic(var_shape)
    message: the initial value has the shape {initial_value.shape} and the variable has {var_shape}
    help: Give both the same shape.
    fails:
      - "tosa.variable @state = dense<0.0> : tensor<4xf32>"
      - >-
        "tosa.variable"() <{sym_name = "state", type = f32, var_shape = dense<4> : tensor<1xindex>,
        initial_value = dense<0.0> : tensor<3xf32>}> : () -> ()
