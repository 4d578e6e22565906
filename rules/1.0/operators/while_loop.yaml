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
let:
  carried: "[cond_graph.inputs, body_graph.inputs, body_graph.outputs, output_list]"
checks:
  - id: outputs-match
    summary: The loop's outputs have the types of its inputs.
    clause: ERROR_IF
    breach: invalid
    require: same_types(output_list, input_list)
    message: the outputs are {output_list}, but the loop carries {input_list}
    help: Give the loop one output for each input, of the same type.
    fails: ["-> tensor<1xi32> // the loop's result", "-> tensor<2xi32>"]
  - id: graph-inputs
    summary: The condition and the body take the values that the loop carries.
    clause: ERROR_IF
    breach: invalid
    each: graph in [cond_graph, body_graph]
    require: same_types(graph.inputs, input_list)
    message: "{graph.name} takes {graph.inputs}, but the loop carries {input_list}"
    help: Give both graphs one input for each of the loop's, even if they do not use it.
    fails:
      - ["^body(%j: tensor<1xi32>)", "^body(%j: tensor<1xi32>, %spare: tensor<1xi32>)"]
      - ["^condition(%i: tensor<1xi32>)", "^condition(%i: tensor<1xi32>, %spare: tensor<1xi32>)"]
  - id: body-outputs
    summary: The body gives the values that the loop carries.
    clause: ERROR_IF
    breach: invalid
    require: same_types(body_graph.outputs, input_list)
    message: body_graph gives {body_graph.outputs}, but the loop carries {input_list}
    help: A carried value keeps its type and shape from one round to the next.
    fails: ["tosa.yield %next : tensor<1xi32>", "tosa.yield %next, %j : tensor<1xi32>, tensor<1xi32>"]
  - id: carried-agree
    summary: The graphs and the outputs agree on what the loop carries, also where its inputs are dynamic.
    clause: ERROR_IF
    breach: invalid
    when: not all(known(operand.shape) for operand in input_list)
    each: one in carried
    require: all(same_types(one, other) for other in carried)
    message: >-
      cond_graph takes {cond_graph.inputs}, body_graph takes {body_graph.inputs} and gives {body_graph.outputs}, and the
      outputs are {output_list}, but all four must be the same
    help: A carried value keeps its type and shape from one round to the next.
    passes: |
      // flags: --profile dialect
      func.func @main(%c: tensor<i1>, %x: tensor<?xf32>) {
        %y:2 = "tosa.while_loop"(%c, %x) ({ ^condition(%p: tensor<i1>, %i: tensor<2xf32>):
          tosa.yield %p : tensor<i1>
        }, { ^body(%q: tensor<i1>, %j: tensor<?xf32>):
          %next = tosa.abs %j : (tensor<?xf32>) -> tensor<*xf32>
          tosa.yield %q, %next : tensor<i1>, tensor<*xf32>
        }) : (tensor<i1>, tensor<?xf32>) -> (tensor<i1>, tensor<?xf32>)
        return
      }
    fails:
      - ["tensor<?xf32>)\n  return", "tensor<3xf32>)\n  return"]
      - ["tensor<?xf32>):\n    %next = tosa.abs %j : (tensor<?x", "tensor<3xf32>):\n    %next = tosa.abs %j : (tensor<3x"]
      - ["*x", 3x]
  - id: condition
    summary: The condition gives a single boolean.
    clause: ERROR_IF
    breach: invalid
    require: >-
      [(result.element, all(size == 1 for size in result.shape)) for result in cond_graph.outputs] == [('bool', true)]
    message: cond_graph gives {cond_graph.outputs}, but must give one bool tensor of one element
    help: End it with a comparison of scalars, or with REDUCE_ALL or REDUCE_ANY.
    fails:
      - ["tosa.yield %more : tensor<1xi1>", "tosa.yield %i : tensor<1xi32>"]
      - ["tosa.yield %more : tensor<1xi1>", "tosa.yield %more, %more : tensor<1xi1>, tensor<1xi1>"]
      - [tensor<1xi1>, tensor<1x2xi1>]
      - [tensor<1xi1>, tensor<0xi1>]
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
