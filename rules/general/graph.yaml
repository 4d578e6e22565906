format: 1
rules:
  - id: graph/undefined
    summary: Every name that is used is defined.
    clause: Operator Graphs
    breach: invalid
    grouped_by: message
    message: nothing defines `{name}`
    help: Correct the name, or declare the tensor.
    passes: &chain |
      func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
        %a = tosa.exp %x : (tensor<4xf32>) -> tensor<4xf32>
        %b = tosa.tanh %a : (tensor<4xf32>) -> tensor<4xf32>
        %c = tosa.abs %x : (tensor<4xf32>) -> tensor<4xf32>
        return %b : tensor<4xf32>
      }
    fails: [tanh %a, tanh %z]
  - id: graph/defined-twice
    summary: Every name is defined once.
    clause: Operator Graphs
    breach: invalid
    message: "`{name}` is defined a second time"
    help: Give each result its own name.
    passes: *chain
    fails: ["%c =", "%a ="]
  - id: graph/dangling
    summary: Every tensor that is read is an input of the graph or the output of an operator.
    clause: Operator Graphs
    breach: invalid
    grouped_by: message
    message: "`{name}` is declared, but is neither an input nor the output of any operator"
    help: List it among the inputs, or add the CONST that makes it.
    passes: |
      {"version": {"_major": 1, "_minor": 0}, "regions": [{"name": "main", "blocks": [{"name": "main",
        "operators": [{"op": "EXP", "inputs": ["x"], "outputs": ["y"]}],
        "tensors": [{"name": "x", "shape": [4], "type": "FP32"}, {"name": "y", "shape": [4], "type": "FP32"}],
        "outputs": ["y"], "inputs": ["x"]}]}]}
    fails: [', "inputs": ["x"]}', "}"]
  - id: graph/cycle
    summary: No operator depends on its own output.
    clause: Operator Graphs
    breach: invalid
    message: this operator depends on its own output, through a cycle of length {length}
    help: Express a loop with WHILE_LOOP, and state with a variable.
    passes: *chain
    fails: [exp %x, exp %b]
  - id: graph/use-before-definition
    summary: In MLIR, a value is defined before it is used.
    clause: MLIR's dominance rule
    breach: invalid
    message: "`{name}` is used before it is defined"
    help: Move its definition up.
    passes: *chain
    fails: [exp %x, exp %c]
  - id: graph/type-mismatch
    summary: A value is used with the type that it was defined with.
    clause: Operator Graphs
    breach: invalid
    message: "`{name}` is used as {used}, but is defined as {defined}"
    help: Make the two agree, or insert a RESHAPE or a CAST.
    passes: *chain
    fails: ["%a : (tensor<4xf32>)", "%a : (tensor<5xf32>)"]
  - id: graph/signature
    summary: A function's body and its calls agree with its signature.
    clause: Operator Graphs
    breach: invalid
    message: the function's {what} are {declared}, but here they are {actual}
    help: Make the types agree.
    passes: *chain
    fails: ["-> tensor<4xf32> {", "-> tensor<5xf32> {"]
  - id: graph/terminator
    summary: A function ends in a return, and a control-flow region in a tosa.yield.
    clause: MLIR's rule for blocks
    breach: invalid
    message: the block must end in {expected}, and have it nowhere else
    help: End the block with its outputs.
    passes: *chain
    fails: ["return %b", "tosa.yield %b"]
  - id: graph/multiple-blocks
    summary: A region has one block; TOSA has no jumps.
    clause: Operator Graphs
    breach: invalid
    message: the region has more than one block
    help: Express the branches with COND_IF and WHILE_LOOP.
    passes: *chain
    fails: ["return %b : tensor<4xf32>", "return %b : tensor<4xf32>\n^other:\n  return %x : tensor<4xf32>"]
  - id: graph/shape-interface
    summary: A graph's inputs and outputs are tensors.
    clause: Operator Graphs
    breach: unsupported
    message: an {side} is {type}, but a graph's inputs and outputs must be tensors
    help: Make the shape inside the graph that uses it, with CONST_SHAPE.
    passes: *chain
    fails: ["(%x: tensor<4xf32>)", "(%x: tensor<4xf32>, %s: !tosa.shape<1>)"]
  - id: graph/not-isolated
    summary: A control-flow graph reads only its own inputs and what it computes from them.
    clause: Operator Graphs
    breach: unsupported
    grouped_by: graph
    message: "`{name}` belongs to another graph, but a control-flow graph may read only its own inputs"
    help: Pass it in as an input of the control-flow operator, or repeat the constant inside.
    fails: {op: COND_IF, replace: [abs %a, abs %x]}
  - id: graph/unknown-region
    summary: A control-flow operator names graphs that the file has.
    clause: the serialization schema
    breach: invalid
    message: the file has no region or block called `{name}`
    help: Correct the name, or add the region.
    passes: &branch |
      // flags: --extension controlflow
      {"version": {"_major": 1, "_minor": 0}, "regions": [
        {"name": "main", "blocks": [{"name": "main", "inputs": ["c"], "tensors": [{"name": "c", "type": "BOOL"}],
          "operators": [{"op": "COND_IF", "inputs": ["c"], "attribute_type": "CondIfAttribute",
            "attribute": {"then_graph": "then", "else_graph": "else"}}]}]},
        {"name": "then", "blocks": [{"name": "then"}]},
        {"name": "else", "blocks": [{"name": "else"}]}]}
    fails: ['"else_graph": "else"', '"else_graph": "otherwise"']
  - id: graph/unknown-function
    summary: A call names a function whose body is in the file.
    clause: Operator Graphs
    breach: invalid
    message: the file has no body for a function called `{name}`
    help: Inline or link the function before exporting.
    passes: &call |
      func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
        %y = call @layer(%x) : (tensor<4xf32>) -> tensor<4xf32>
        return %y : tensor<4xf32>
      }
      func.func private @layer(%x: tensor<4xf32>) -> tensor<4xf32> {
        return %x : tensor<4xf32>
      }
    fails: [call @layer, call @other]
  - id: graph/recursion
    summary: No graph runs itself.
    clause: Operator Graphs
    breach: invalid
    message: "`{name}` runs itself, directly or through others"
    help: Express the recursion as a WHILE_LOOP.
    passes: *call
    fails: [call @layer, call @main]
