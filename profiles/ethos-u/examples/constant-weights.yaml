format: 1
# More examples for ../constant-weights.yaml.
examples:
  ethos-u/constant-weights:
    passes:
      - [&identity "identity %w : (tensor<3x1x1x2xi8>)", "reshape %row, %shape : (tensor<1x3x2x1xi8>, !tosa.shape<4>)"]
      - [*identity, "logical_left_shift %w, %w : (tensor<3x1x1x2xi8>, tensor<3x1x1x2xi8>)"]
      - [*identity, "transpose %row {perms = array<i32: 1, 0, 3, 2>} : (tensor<1x3x2x1xi8>)"]
      - {in_t: i8, weight: 6x3x3x3x_ = 1, bias: 6x_ = 0}
    fails:
      - ["mul %b, %b", "mul %b, %free_bias"]
      - [*identity, "reverse %w {axis = 0 : i32} : (tensor<3x1x1x2xi8>)"]
      - [*identity, "transpose %column {perms = array<i32: 3, 1, 2, 0>} : (tensor<2x1x1x3xi8>)"]
      - [*identity, "transpose %free {perms = array<i32: 0, 2, 1, 3>} : (tensor<3x1x1x2xi8>)"]
      # A square keeps its shape.
      - [*identity, "transpose %w {perms = array<i32: 3, 1, 2, 0>} : (tensor<3x1x1x2xi8>)", 1x1x2xi8, 1x1x3xi8]
      - - "%weight = tosa.identity %w"
        - |-
          %moved = tosa.transpose %column {perms = array<i32: 3, 1, 2, 0>} : (tensor<2x1x1x3xi8>) -> tensor<3x1x1x2xi8>
          %weight = tosa.identity %moved
      - - "%weight = tosa.identity %w"
        - |-
          %moved = tosa.transpose %column {perms = array<i32: 3, 1, 2, 0>} : (tensor<2x1x1x3xi8>) -> tensor<3x1x1x2xi8>
          %copy = tosa.identity %moved : (tensor<3x1x1x2xi8>) -> tensor<3x1x1x2xi8>
          %weight = tosa.identity %copy
