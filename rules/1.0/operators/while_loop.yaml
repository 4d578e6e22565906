format: 1
op: WHILE_LOOP
summary: Runs a graph for as long as another says so.
extends: tensor-lists
traits: [loops]
inputs:
  input_list: {list: true}
graphs: [cond_graph, body_graph]
outputs:
  output_list: {list: true}
needs: EXT-CONTROLFLOW
checks:
  - id: outputs-match
    summary: The loop's outputs have the types of its inputs.
    clause: ERROR_IF
    require: same_types(output_list, input_list)
    message: the outputs are {output_list}, but the loop carries {input_list}
    help: Give the loop one output for each input, of the same type.
    fails: ["-> tensor<1xi32> // the loop's result", "-> tensor<2xi32>"]
  - id: graph-inputs
    summary: The condition and the body take the values that the loop carries.
    clause: ERROR_IF
    each: graph in [cond_graph, body_graph]
    require: same_types(graph.inputs, input_list)
    message: "{graph.name} takes {graph.inputs}, but the loop carries {input_list}"
    help: Give both graphs one input for each of the loop's, even if they do not use it.
    fails: ["^body(%j: tensor<1xi32>)", "^body(%j: tensor<1xi32>, %spare: tensor<1xi32>)"]
  - id: body-outputs
    summary: The body gives the values that the loop carries.
    clause: ERROR_IF
    require: same_types(body_graph.outputs, input_list)
    message: body_graph gives {body_graph.outputs}, but the loop carries {input_list}
    help: A carried value keeps its type and shape from one round to the next.
    fails: ["tosa.yield %next : tensor<1xi32>", "tosa.yield %next, %j : tensor<1xi32>, tensor<1xi32>"]
  - id: condition
    summary: The condition gives a single boolean.
    clause: ERROR_IF
    require: len(cond_graph.outputs) == 1 and cond_graph.outputs[0].element == 'bool' and cond_graph.outputs[0].size == 1
    message: cond_graph gives {cond_graph.outputs}, but must give one bool tensor of one element
    help: End it with a comparison of scalars, or with REDUCE_ALL or REDUCE_ANY.
    fails: ["tosa.yield %more : tensor<1xi1>", "tosa.yield %i : tensor<1xi32>"]
example: |
  // flags: --extension controlflow
  func.func @main(%x: tensor<1xi32>) -> tensor<1xi32> {
    %y = "tosa.while_loop"(%x) ({
    ^condition(%i: tensor<1xi32>):
      %limit = "tosa.const"() <{values = dense<100> : tensor<1xi32>}> : () -> tensor<1xi32>
      %more = tosa.greater %limit, %i : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi1>
      tosa.yield %more : tensor<1xi1>
    }, {
    ^body(%j: tensor<1xi32>):
      %next = tosa.add %j, %j : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
      tosa.yield %next : tensor<1xi32>
    }) : (tensor<1xi32>) -> tensor<1xi32> // the loop's result
    return %x : tensor<1xi32>
  }
