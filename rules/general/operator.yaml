format: 1
rules:
  - id: operator/foreign
    summary: Every operator is TOSA's. Exporters leave in what they cannot lower, and still succeed.
    clause: Operator Graphs
    breach: unsupported
    message: "{name} is not a TOSA operator"
    help: The exporter left it in the {dialect} dialect. Rewrite that part of the model, or lower it before deploying.
    passes: &one_operator |
      func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
        %y = "tosa.exp"(%x) : (tensor<4xf32>) -> tensor<4xf32>
        return %y : tensor<4xf32>
      }
    fails: [tosa.exp, math.tan]
  - id: operator/unknown
    summary: Every operator is one that the version defines.
    clause: Operators
    breach: unsupported
    message: TOSA {version} has no operator {name}{hint}
    help: Write it with the operators that TOSA {version} has.
    passes: *one_operator
    fails: [tosa.exp, tosa.sqrt]
  - id: operator/needs-version
    summary: The version that is checked has the operator.
    clause: Operators
    breach: unsupported
    grouped_by: message
    message: "{what} needs TOSA {newer}{' with ' + needs if needs != '' else ''}"
    help: >-
      Write the model with the operators of TOSA
      {version}{', or export for TOSA ' + newer if version == '0.80' else ''}.
    passes: |
      // flags: --spec 1.1 --extension shape
      func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
        %size = tosa.dim %x {axis = 0 : i32} : (tensor<4xf32>) -> !tosa.shape<1>
        return %x : tensor<4xf32>
      }
    fails: [--spec 1.1, --spec 1.0]
  - id: operator/needs-extension
    summary: The target has the extension that an operator belongs to.
    clause: Profiles
    breach: unsupported
    message: "{what} needs {needs}"
    help: Write the model without it.
    fails: {op: COND_IF, replace: [--extension controlflow, --profile main]}
  - id: operator/input-count
    summary: An operator has the inputs that the specification lists.
    clause: Operator Arguments
    breach: invalid
    message: "{op} takes {expected} ({names}), but has {actual}"
    help: Give it those inputs, in that order. Other versions of TOSA have some of them as attributes.
    fails: {op: MUL, shift: null}
  - id: operator/output-count
    summary: An operator has the outputs that the specification lists.
    clause: Operator Arguments
    breach: invalid
    message: "{op} gives {expected} ({names}), but has {actual}"
    help: List every output, also those that nothing reads.
    fails: {op: FFT2D, output_imag: null}
  - id: operator/graph-count
    summary: A control-flow operator has both its graphs, and no other operator has any.
    clause: Operator Arguments
    breach: invalid
    message: "{op} runs {expected}, but has {actual}"
    help: Give COND_IF and WHILE_LOOP two graphs each.
    passes: *one_operator
    fails: ["(%x) :", "(%x) ({ tosa.yield }) :"]
  - id: operator/kind
    summary: A tensor is not given where a shape belongs, nor a shape where a tensor does.
    clause: Operator Arguments
    breach: invalid
    message: "{name} is {actual}, but {op} needs a {expected}"
    help: Make it with {'a CONST_SHAPE' if expected == 'shape' else 'a CONST, or another operator that gives a tensor'}.
    fails: {op: RESHAPE, shape: "2xi32 = [3, 4]"}
  - id: operator/rank
    summary: Each argument has a rank that the operator allows.
    clause: Operator Arguments
    breach: invalid
    message: "{name} is {type}, of rank {actual}, but {op} needs rank {expected}"
    help: Add or drop sizes of 1, in its own type if it is a constant, and otherwise with a RESHAPE.
    fails: {op: MATMUL, A: 2x3x_}
  - id: operator/length
    summary: An argument of fixed length, such as a zero point, has that length.
    clause: Operator Arguments
    breach: invalid
    message: "{name} is {type}, but {op} needs a size of {expected} in place of {actual}"
    help: Give it that size.
    fails: {op: MATMUL, A_zp: 2x_ = 0}
  - id: operator/shape
    summary: Sizes that share a name in the specification are equal.
    clause: Operator Arguments
    breach: invalid
    message: "{name} has {what} {actual} and {other} has {what} {expected}, but {op} needs them to be equal"
    help: Look for a missing transpose or reshape, or a type that was not updated.
    fails: {op: MATMUL, B: 1x5x4x_}
  - id: operator/not-constant
    summary: An input that must be a compile-time constant comes straight from CONST or CONST_SHAPE.
    clause: Operator Arguments, Compile Time Constant Status
    breach: unsupported
    message: "{name} must be a compile-time constant, but does not come straight from a constant operator"
    help: Fold it into a constant.
    passes: {op: NEGATE, output_zp: 1x_, flags: --extension dynamic}
    fails: {op: NEGATE, output_zp: 1x_}
  - id: operator/attribute-table
    summary: In a flatbuffer, an operator's attribute table is of that operator's kind.
    clause: the serialization schema
    breach: invalid
    message: the attribute table is {actual}, but the operator needs {expected}
    help: Write the file with a serialization library that matches its schema.
    passes: |
      {"version": {"_major": 1, "_minor": 0}, "regions": [{"name": "main", "blocks": [{"name": "main",
        "operators": [{"op": "EXP", "attribute_type": "ExpAttribute", "attribute": {}, "inputs": ["x"], "outputs": ["y"]}],
        "tensors": [{"name": "x", "shape": [4], "type": "FP32"}, {"name": "y", "shape": [4], "type": "FP32"}],
        "inputs": ["x"], "outputs": ["y"]}]}]}
    fails: [ExpAttribute, ClampAttribute]
  - id: operator/transposes-cancel
    severity: note
    summary: >-
      No TRANSPOSE undoes an earlier one, directly or across elementwise operators, where doing without both would move
      fewer elements.
    clause: TRANSPOSE
    breach: unsupported
    grouped_by: message
    message: this TRANSPOSE undoes an earlier one, and no operator between them depends on the order of dimensions
    help: Remove both, and let the elementwise operators between them work in the other order.
    passes: |
      func.func @main(%x: tensor<2x2x2xf32>) -> tensor<2x2x2xf32> {
        %0 = tosa.transpose %x {perms = array<i32: 1, 2, 0>} : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
        %1 = tosa.abs %0 : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
        %2 = tosa.transpose %1 {perms = array<i32: 0, 2, 1>} : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
        return %2 : tensor<2x2x2xf32>
      }
    fails: ["0, 2, 1", "2, 0, 1"]
