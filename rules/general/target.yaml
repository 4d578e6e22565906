format: 1
rules:
  - id: target/forbidden-operator
    summary: The operator is not one that the profile forbids.
    clause: the profile's `forbid`
    breach: unsupported
    grouped_by: message
    symptom_of: target/forbidden-type
    message: "{target} does not support {op}"
    help: Write that part of the model with other operators, or leave it to another processor.
    passes: {op: ADD, in_out_t: i32, flags: --profile ethos-u55}
    fails: {op: GATHER, in_out_t: i8, flags: --profile ethos-u55}
  - id: target/forbidden-type
    summary: The element type is not one that the profile forbids.
    clause: the profile's `forbid`
    breach: unsupported
    message: "{target} does not support {element}"
    help: >-
      {'Write the comparisons and masks as integer arithmetic, or leave them to another processor.' if element == 'bool'
      else 'Export the model with another type.'}
    passes: {op: IDENTITY, profile: {forbid: {types: [f16]}}}
    fails: {op: IDENTITY, in_out_t: f16, profile: {forbid: {types: [f16]}}}
  - id: target/breaks-declared
    severity: warning
    summary: >-
      A module keeps to the target that it declares in `tosa.target_env`, whichever it is checked against. Where no profile
      is named, this is an error.
    clause: MLIR's TOSA dialect
    breach: unsupported
    grouped_by: message
    message: "{fault}, which breaks the module's own target ({declared})"
    help: Correct `tosa.target_env`, or export for that target. LLVM's validator goes by the declaration.
    passes: |
      // flags: --profile main
      module attributes {tosa.target_env = #tosa.target_env<
          specification_version = "1.0", level = "8k", profiles = [pro_fp], extensions = []>} {
        func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
          %y = tosa.exp %x : (tensor<4xf32>) -> tensor<4xf32>
          return %y : tensor<4xf32>
        }
      }
    fails: [pro_fp, pro_int]
  - id: target/unlisted-custom
    severity: warning
    summary: >-
      A CUSTOM operator is one that the profile lists. TOSA does not say what it does, so few targets have it. Under `vgf`
      this is an error.
    clause: the profile's `custom_operators`
    breach: unsupported
    grouped_by: message
    message: "{target} does not list the {op} operator `{name}`"
    help: If your target implements it, list it in a profile's `custom_operators`. If not, use TOSA's own operators.
    passes: {op: CUSTOM, profile: {custom_operators: [gelu]}}
    fails: {op: CUSTOM, profile: {custom_operators: [softmax]}}
