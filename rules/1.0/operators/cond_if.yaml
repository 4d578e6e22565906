format: 1
op: COND_IF
summary: Runs one of two graphs.
extends: tensor-lists
traits: [branches]
inputs:
  condition: {type: bool}
  input_list: {list: true}
graphs: [then_graph, else_graph]
outputs:
  output_list: {list: true}
needs: EXT-CONTROLFLOW
checks:
  - id: condition-size
    summary: The condition has one element.
    clause: ERROR_IF
    breach: invalid
    require: all(size == 1 for size in condition.shape)
    message: the condition is {condition}, but must have exactly one element
    help: Reduce it with REDUCE_ALL or REDUCE_ANY, or use SELECT to choose element by element.
    passes:
      - {}
      - [tensor<i1>, tensor<1x1xi1>]
    fails:
      - [tensor<i1>, tensor<2xi1>]
      - [tensor<i1>, tensor<0xi1>]
  - id: branch-inputs
    summary: Each branch takes the operator's inputs.
    clause: ERROR_IF
    breach: invalid
    each: branch in [then_graph, else_graph]
    require: same_types(branch.inputs, input_list)
    message: "{branch.name} takes {branch.inputs}, but is given {input_list}"
    help: Give both branches one input for each of the operator's, even if they do not use it.
    fails:
      - ["^else(%b: tensor<4xf32>)", "^else(%b: tensor<4xf32>, %spare: tensor<4xf32>)"]
      - ["^then(%a: tensor<4xf32>)", "^then(%a: tensor<4xf32>, %spare: tensor<4xf32>)"]
  - id: branches-agree
    summary: The branches take the same inputs, also where the operator's are dynamic.
    clause: ERROR_IF
    breach: invalid
    when: not all(known(operand.shape) for operand in input_list)
    require: same_types(then_graph.inputs, else_graph.inputs)
    message: then_graph takes {then_graph.inputs} and else_graph takes {else_graph.inputs}, but they get the same values
    help: Give both branches' inputs the same types.
    fails: |
      // flags: --profile dialect
      func.func @main(%c: tensor<i1>, %x: tensor<?xf32>) {
        "tosa.cond_if"(%c, %c, %x) ({ ^then(%p: tensor<i1>, %a: tensor<2xf32>): tosa.yield }, {
        ^else(%q: tensor<i1>, %b: tensor<3xf32>): tosa.yield }) : (tensor<i1>, tensor<i1>, tensor<?xf32>) -> ()
        return
      }
  - id: branch-outputs
    summary: Each branch gives the operator's outputs.
    clause: ERROR_IF
    breach: invalid
    each: branch in [then_graph, else_graph]
    require: same_types(branch.outputs, output_list)
    message: "{branch.name} gives {branch.outputs}, but the operator's outputs are {output_list}"
    help: Make both branches end in those types.
    fails:
      - ["tosa.yield %b : tensor<4xf32>", "tosa.yield %b, %b : tensor<4xf32>, tensor<4xf32>"]
      - ["tosa.yield %absolute : tensor<4xf32>", "tosa.yield"]
example: |
  // flags: --extension controlflow
  func.func @main(%condition: tensor<i1>, %x: tensor<4xf32>) -> tensor<4xf32> {
    %y = "tosa.cond_if"(%condition, %x) ({
    ^then(%a: tensor<4xf32>):
      %absolute = tosa.abs %a : (tensor<4xf32>) -> tensor<4xf32>
      tosa.yield %absolute : tensor<4xf32>
    }, {
    ^else(%b: tensor<4xf32>):
      tosa.yield %b : tensor<4xf32>
    }) : (tensor<i1>, tensor<4xf32>) -> tensor<4xf32>
    return %y : tensor<4xf32>
  }
