format: 1
op: COND_IF
needs: null
checks:
  - {amends: branch-inputs, fails: ["} else {", "} else {\n  ^else(%spare: tensor<4xf32>):"]}
  - {amends: branch-outputs, fails: ["yield %x : tensor<4xf32>", "yield %x, %x : tensor<4xf32>, tensor<4xf32>"]}
example: |
  func.func @main(%condition: tensor<i1>, %x: tensor<4xf32>) -> tensor<4xf32> {
    %y = tosa.cond_if %condition -> (tensor<4xf32>) {
      %absolute = tosa.abs %x : (tensor<4xf32>) -> tensor<4xf32>
      tosa.yield %absolute : tensor<4xf32>
    } else {
      tosa.yield %x : tensor<4xf32>
    }
    return %y : tensor<4xf32>
  }
