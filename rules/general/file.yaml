format: 1
rules:
  - id: file/newer-version
    severity: warning
    summary: The file declares no later version than the one that it is checked against.
    clause: the file's version
    breach: unsupported
    message: the file declares TOSA {declared}, and is checked against {checked}
    help: A reader for {checked} may refuse the file for its stamp alone. tosa-translate stamps every graph anew.
    passes: &stamped |
      // flags: --spec 1.0
      module attributes {tosa.fbs_version = "1.0.2"} {
        func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
          return %x : tensor<4xf32>
        }
      }
    fails: [1.0.2, 1.1.0]
  - id: file/unknown-version
    breach: unsupported
    summary: The file declares a version of TOSA that has rules here.
    clause: the file's version
    message: the file declares TOSA {declared}, which is not a known version, and is checked against {checked}
    help: Arm's readers refuse a version that they do not know. Export for {checked}, or update tosa-verify.
    passes: *stamped
    fails: [1.0.2, 1.2.0]
  - id: file/older-version
    summary: >-
      The file is not in TOSA 0.80 where the target is 1.0 or later, which passes most arguments in another way. Any
      other finding is about the graph as the upgrade would leave it.
    clause: the file's version
    breach: invalid
    message: >-
      the file is {'partly ' if parts else ''}TOSA {written}{', in its ' if parts else ''}{parts}, but the target is TOSA
      {checked}
    help: >-
      --spec {checked} {'--fix' if is_text else '--fix-output FILE.tosa (or FILE.mlir)'} upgrades it, with your other
      options as they are.
    passes: |
      // flags: --spec 1.0
      func.func @main() -> tensor<4xf32> {
        %c = "tosa.const"() <{values = dense<1.0> : tensor<4xf32>}> : () -> tensor<4xf32>
        return %c : tensor<4xf32>
      }
    fails: ["values =", "value ="]
  - id: file/outdated
    severity: warning
    summary: >-
      A file that passes is in a version that current compilers read. Nothing is said where the options ask for the
      older version.
    clause: the file's version
    breach: unsupported
    message: the file is TOSA {written}, which current compilers do not read
    help: >-
      --spec {checked} {'--fix' if is_text else '--fix-output FILE.tosa (or FILE.mlir)'} upgrades it, with your other
      options as they are.{' Its ' + parts + ' may need --unsafe-fixes too.' if parts else ''}
  - id: file/operator-order
    summary: A flatbuffer lists each operator after those that produce its inputs.
    clause: the serialization schema
    breach: unsupported
    message: "{name} is read here, and produced by a later operator"
    help: Arm's readers abort on this order. --fix-output FILE.tosa writes the operators in order.
    passes: |
      {"version": {"_major": 1, "_minor": 0}, "regions": [{"name": "main", "blocks": [{"name": "main",
        "operators": [{"op": "EXP", "inputs": ["x"], "outputs": ["y"]}, {"op": "LOG", "inputs": ["y"], "outputs": ["z"]}],
        "tensors": [{"name": "x", "type": "FP32"}, {"name": "y", "type": "FP32"}, {"name": "z", "type": "FP32"}],
        "inputs": ["x"], "outputs": ["z"]}]}]}
    fails:
      - '{"op": "EXP", "inputs": ["x"], "outputs": ["y"]}, {"op": "LOG", "inputs": ["y"], "outputs": ["z"]}'
      - '{"op": "LOG", "inputs": ["y"], "outputs": ["z"]}, {"op": "EXP", "inputs": ["x"], "outputs": ["y"]}'
  - id: file/returned-input
    breach: unsupported
    opt_in: true
    summary: >-
      A flatbuffer's main block lists none of its inputs as an output. TOSA allows that, so the rule holds only where a
      profile gives it a `severity`, as the Ethos-U profiles do.
    clause: Vela's reader
    message: the input {name} is also an output, so no operator writes that output
    help: Vela refuses this. Give the output another name, and make it with an IDENTITY.
    passes: |
      // flags: --profile ethos-u55
      {"version": {"_major": 1, "_minor": 0}, "regions": [{"name": "main", "blocks": [{"name": "main",
        "operators": [{"op": "IDENTITY", "inputs": ["x"], "outputs": ["y"]}],
        "tensors": [{"name": "x", "type": "INT8"}, {"name": "y", "type": "INT8"}],
        "inputs": ["x"], "outputs": ["y"]}]}]}
    fails: ['"outputs": ["y"]}]}]}', '"outputs": ["y", "x"]}]}]}']
  - id: file/handed-on-input
    breach: unsupported
    opt_in: true
    summary: >-
      No branch or loop of a flatbuffer lists one of its inputs as an output. TOSA allows that, so the rule holds only
      where a profile gives it a `severity`, as `ethos-u85` does.
    clause: Vela's reader
    message: this graph hands on its input {name}, so no operator writes that output
    help: Vela refuses this. --fix-output FILE.tosa copies the input with an IDENTITY.
    passes: |
      // flags: --profile ethos-u85
      {"version": {"_major": 1, "_minor": 0}, "regions": [{"name": "main", "blocks": [{"name": "main",
        "operators": [{"op": "COND_IF", "inputs": ["c", "x"], "outputs": ["y"],
          "attribute_type": "CondIfAttribute", "attribute": {"then_graph": "branch", "else_graph": "branch"}}],
        "tensors": [{"name": "c", "type": "BOOL"}, {"name": "x", "type": "INT8"}, {"name": "y", "type": "INT8"}],
        "inputs": ["c", "x"], "outputs": ["y"]}]},
       {"name": "branch", "blocks": [{"name": "branch",
        "operators": [{"op": "IDENTITY", "inputs": ["a"], "outputs": ["b"]}],
        "tensors": [{"name": "a", "type": "INT8"}, {"name": "b", "type": "INT8"}],
        "inputs": ["a"], "outputs": ["b"]}]}]}
    fails: ['"outputs": ["b"]}]}]}', '"outputs": ["a"]}]}]}']
  - id: file/malformed
    summary: A flatbuffer gives each region its blocks, main's own first, and each tensor a type.
    clause: the serialization schema
    breach: invalid
    message: "{what}"
    help: Arm's readers abort on this. Write the file with a serialization library that matches its schema.
    passes: |
      {"version": {"_major": 1, "_minor": 0}, "regions": [{"name": "main", "blocks": [{"name": "main",
        "operators": [{"op": "EXP", "inputs": ["x"], "outputs": ["y"]}, {"op": "LOG", "inputs": ["y"], "outputs": ["z"]}],
        "tensors": [{"name": "x", "type": "FP32"}, {"name": "y", "type": "FP32"}, {"name": "z", "type": "FP32"},
          {"name": "spare", "type": "INT8"}],
        "inputs": ["x"], "outputs": ["z"]}]}]}
    fails: [', "type": "INT8"', ""]
  - id: file/early-draft
    severity: warning
    summary: A flatbuffer is not from the drafts of 2024, which gave types and operators other numbers.
    clause: the file's version
    breach: unsupported
    message: the file is stamped {declared}.0 draft and has no list of shapes, as the drafts of 2024 were written
    help: If it is that old, its f32 reads as f16 and its i8 as i16, here and in every current tool. Export it again.
    passes: |
      {"version": {"_major": 1, "_minor": 0, "_patch": 0}, "regions": [{"name": "main", "blocks": [{"name": "main",
        "tensors": [{"name": "x", "type": "FP16", "variable_name": ""}], "shapes": [],
        "inputs": ["x"], "outputs": ["x"]}]}]}
    fails: [' "shapes": [],', ""]
  - id: file/unreadable
    summary: The file holds a graph in a format that can be read, for a version that the profile has. Exit code 2.
    clause: the file's format
    breach: invalid
    message: "{reason}"
    passes: |
      func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
        return %x : tensor<4xf32>
      }
    fails: ["-> tensor<4xf32> {", "-> tensor<4xf32 {"]
