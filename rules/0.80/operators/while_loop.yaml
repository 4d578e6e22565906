format: 1
op: WHILE_LOOP
needs: null
checks:
  - amends: graph-inputs
    fails:
      - ["^body(%j: tensor<1xi32>)", "^body(%j: tensor<1xi32>, %spare: tensor<1xi32>)"]
example: |
  func.func @main(%x: tensor<1xi32>, %limit: tensor<1xi32>) -> tensor<1xi32> {
    %y = tosa.while_loop (%i = %x) : (tensor<1xi32>) -> tensor<1xi32> // the loop's result
    {
      %more = tosa.greater %limit, %i : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi1>
      tosa.yield %more : tensor<1xi1>
    } do {
    ^body(%j: tensor<1xi32>):
      %next = tosa.add %j, %j : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
      tosa.yield %next : tensor<1xi32>
    }
    return %x : tensor<1xi32>
  }
