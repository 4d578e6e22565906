format: 1
# What a file's format cannot hold. These rules apply only where a graph is to be written in that format, and cannot be
# ignored. Their examples are checked with the --emit that they name. The example of format/too-many-operators is
# too long to show, and is in tests/test_format_limits.py.
rules:
  - id: format/invalid-graph
    summary: A graph that is written as a new file is valid, since a reader would give its faults another meaning.
    clause: the output's format
    breach: unsupported
    message: the graph breaks {rule}, so it cannot be written as {format}
    help: Mend that error first. MLIR text and JSON can still be fixed in their own format.
    passes: &graph |
      // flags: --emit tosa --profile dialect
      func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
        %y = tosa.abs %x : (tensor<4xf32>) -> tensor<4xf32>
        return %y : tensor<4xf32>
      }
    fails: ["abs %x : (tensor<4xf32>)", "abs %x, %x : (tensor<4xf32>, tensor<4xf32>)"]
  - id: format/read-only
    summary: >-
      The file is one that can be written: no bytecode or ExecuTorch program in place, and no flatbuffer of a version that
      is not known here.
    clause: the file's format
    breach: unsupported
    message: "nothing can be written: {reason}"
    passes: &json |
      // flags: --emit tosa
      {"version": {"_major": 1, "_minor": 0}, "regions": [{"name": "main", "blocks": [{"name": "main",
        "operators": [{"op": "EXP", "inputs": ["x"], "outputs": ["y"]}],
        "tensors": [{"name": "x", "type": "FP32"}, {"name": "y", "type": "FP32"}],
        "inputs": ["x"], "outputs": ["y"]}]}]}
    fails: ['"_minor": 0', '"_minor": 9']
  - id: format/unread
    summary: A file that is written anew has nothing that its reader passed over.
    clause: the file's format
    breach: unsupported
    message: "it cannot be written as {format}: {reason}"
    help: MLIR text and JSON can be fixed in their own format, which keeps all that is not fixed.
    passes: *json
    fails: ['"regions"', '"comment": "mine", "regions"']
  - id: format/version
    summary: A flatbuffer or its JSON is written for TOSA 1.0 or later.
    clause: the serialization schema
    breach: unsupported
    message: a graph of TOSA {version} cannot be written as {format}
    help: Add --spec {default}, which upgrades it.
    passes: *graph
    fails: [--emit tosa, --emit tosa --spec 0.80]
  - id: format/several-graphs
    summary: A flatbuffer or its JSON holds one graph.
    clause: the serialization schema
    breach: unsupported
    message: the file has {count} graphs, and {format} holds one
    help: Choose one with --entry, as in --entry {name}.
    passes: *graph
    fails: ["\n}\n", "\n}\n// -----\nfunc.func @other() {\n  return\n}\n"]
  - id: format/entry-function
    summary: A flatbuffer or its JSON holds one public function. Those that it calls are inlined.
    clause: the serialization schema
    breach: unsupported
    message: the graph has {count} public functions, and {format} holds one
    help: "{'Choose one with --entry, as in --entry ' + name if name else 'Put the operators in a function'}."
    passes: *graph
    fails: ["\n}\n", "\n}\nfunc.func @other() {\n  return\n}\n"]
  - id: format/too-many-operators
    summary: A graph stays within the readers' limit on operators once each call and shared region is written out.
    clause: the limits of tosa-verify
    breach: unsupported
    message: written as {format}, with each call and shared region repeated, the graph would have over {limit} operators
    help: Express the repetition as a WHILE_LOOP.
  - id: format/operator-order
    summary: The operators can be put after those that produce their inputs, while those with effects keep their order.
    clause: the output's format
    breach: unsupported
    message: an operator with an effect needs the result of a later one, so the operators cannot be put in order
    help: List the accesses to variables, CUSTOM and control flow in the order in which they are to run.
    passes: |
      // flags: --emit tosa --extension variable
      {"version": {"_major": 1, "_minor": 0}, "regions": [{"name": "main", "blocks": [{"name": "main",
        "operators": [{"op": "IDENTITY", "inputs": ["x"], "outputs": ["v"]}, {"op": "IDENTITY", "inputs": ["v"], "outputs": ["y"]}],
        "tensors": [{"name": "x", "type": "FP32"}, {"name": "y", "type": "FP32"}, {"name": "v", "type": "FP32", "variable": true}],
        "inputs": ["x"], "outputs": ["y"]}]}]}
    fails: ['"inputs": ["x"], "outputs": ["v"]', '"inputs": ["y"], "outputs": ["v"]']
  - id: format/capture
    summary: In a flatbuffer or its JSON, a block reads only its own inputs and results.
    clause: the serialization schema
    breach: unsupported
    grouped_by: graph
    message: "`{name}` belongs to another block, which cannot be written as {format}"
    help: Pass it in as an input of the control-flow operator. A fix does that under any profile but dialect.
    passes: |
      // flags: --emit tosa --profile dialect
      func.func @main(%c: tensor<i1>, %x: tensor<4xf32>) -> tensor<4xf32> {
        %y = "tosa.cond_if"(%c, %x) ({
        ^bb0(%a: tensor<4xf32>):
          tosa.yield %a : tensor<4xf32>
        }, {
        ^bb0(%b: tensor<4xf32>):
          tosa.yield %b : tensor<4xf32>
        }) : (tensor<i1>, tensor<4xf32>) -> tensor<4xf32>
        return %y : tensor<4xf32>
      }
    fails: [yield %a, yield %x]
  - id: format/misplaced-operator
    summary: Variables are declared outside every function, and all other operators stand inside one.
    clause: the output's format
    breach: unsupported
    message: "{name} stands {'outside every' if is_outside else 'inside a'} function, which {format} cannot hold"
    help: Move it {'into the function that uses it' if is_outside else 'up to the module'}.
    passes: *graph
    fails: ["func.func", "%c = \"tosa.const\"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>\nfunc.func"]
  - id: format/foreign-operator
    summary: >-
      A new file has only TOSA's operators. MLIR also takes calls, arith.constant, tensor.cast and the casts of quant.
    clause: the output's format
    breach: unsupported
    grouped_by: message
    message: "{name} cannot be written as {format}"
    help: Lower it to TOSA first. MLIR text that is fixed as MLIR keeps it.
    passes: *graph
    fails: [tosa.abs %x, '"tf.Abs"(%x)']
  - id: format/unknown-syntax
    summary: >-
      In MLIR text, the types of another dialect's operator in its custom form change only where its line spells them,
      and where all its values of one type change alike.
    clause: the file's format
    breach: unsupported
    message: the types of {name} cannot be changed, since its syntax is not known
    help: Lower it to TOSA first, or print the file with mlir-opt --mlir-print-op-generic.
    passes: |
      // flags: --emit mlir --input-shape 4
      func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
        %y = tosa.abs %x : (tensor<?xf32>) -> tensor<?xf32>
        return %y : tensor<?xf32>
      }
    fails: ["tosa.abs %x : (tensor<?xf32>) ->", "other.abs %x :"]
  - id: format/attribute
    summary: Each attribute has a value that the format can spell.
    clause: the output's format
    breach: unsupported
    message: the attribute {name} is {value}, which {format} cannot hold
    help: Give it a value of the kind that the operator's version of TOSA defines.
    passes: |
      // flags: --emit tosa --spec 1.1 --profile dialect
      func.func @main(%x: tensor<4xf32>) -> tensor<i32> {
        %y = tosa.argmin %x {axis = 0 : i32} : (tensor<4xf32>) -> tensor<i32>
        return %y : tensor<i32>
      }
    fails: |
      // flags: --emit tosa --spec 1.0
      func.func @main(%x: tensor<4xf32>) -> tensor<i32> {
        %y = tosa.argmin %x : (tensor<4xf32>) -> tensor<i32>
        return %y : tensor<i32>
      }
  - id: format/f64
    summary: A .tosa file has no f64. Its JSON has, as "FP64".
    clause: the serialization schema
    breach: unsupported
    grouped_by: message
    message: f64 cannot be written as {format}
    help: --unsafe-fixes narrows it to f32, under a profile that lacks f64.
    passes: *graph
    fails: [f32, f64]
  - id: format/quantized
    summary: A flatbuffer or its JSON has no quantised types.
    clause: the serialization schema
    breach: unsupported
    grouped_by: message
    message: a quantised type cannot be written as {format}
    help: A fix replaces it by its storage type, under any profile but dialect. Some graphs need --unsafe-fixes.
    passes: &identity |
      // flags: --emit tosa --profile dialect
      func.func @main(%x: tensor<4xi8>) -> tensor<4xi8> {
        return %x : tensor<4xi8>
      }
    fails: [xi8, "x!quant.uniform<i8:f32, 0.5>"]
  - id: format/type
    summary: The format has each type of the graph. A flatbuffer has no unsigned types and no tensors of index.
    clause: the output's format
    breach: unsupported
    grouped_by: message
    message: "{type} cannot be written as {format}"
    help: Use a type that TOSA has. --unsafe-fixes may replace an unsigned one, under any profile but dialect.
    passes: *identity
    fails: [xi8, xui8]
  - id: format/size
    summary: In a flatbuffer or its JSON, each size fits 32 bits.
    clause: the serialization schema
    breach: unsupported
    grouped_by: message
    message: "{type} has a size past the 32 bits that {format} has for it"
    help: Split the axis in two.
    passes: *identity
    fails: [4x, 2147483648x]
  - id: format/missing-weights
    summary: The numbers of each constant are in the file, with the scales of its blocks if it has any.
    clause: the output's format
    breach: unsupported
    grouped_by: message
    message: the numbers of a constant are not in the file, so it cannot be written as {format}
    help: Export the model with its weights.
    passes: &constant |
      // flags: --emit tosa --profile dialect
      func.func @main() -> tensor<4xi8> {
        %c = "tosa.const"() <{values = dense<1> : tensor<4xi8>}> : () -> tensor<4xi8>
        return %c : tensor<4xi8>
      }
    fails: [dense<1>, dense_resource<__elided__>]
  - id: format/constant
    summary: >-
      The format can store each constant. In a flatbuffer or its JSON, a constant has its result's type, and a splat
      expands to at most 4 GB. In MLIR, no block has the scale NaN.
    clause: the output's format
    breach: unsupported
    message: "the constant cannot be written as {format}: {reason}"
    help: Give the constant a static type, and make a large splat by a TILE of a small one.
    passes: *constant
    fails: [4x, 100000x100000x]
