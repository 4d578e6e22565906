format: 1
rules:
  - id: attribute/missing
    summary: An operator has every attribute that has no default.
    clause: Operator Arguments
    breach: invalid
    message: "{op} needs the attribute {name}: {expected}"
    help: Add it. If the exporter left it out, it may write another version of TOSA than this.
    fails: {op: MAX_POOL2D, stride: null}
  - id: attribute/unknown
    severity: warning
    summary: >-
      An operator has only the attributes that some version of TOSA gives it, and those with a dialect's prefix. MLIR
      keeps any other, and nothing acts on it. This is an error where the operator's other errors follow from it.
    clause: Operator Arguments
    breach: unsupported
    message: "{op} has no attribute {names}{hint}"
    help: >-
      Nothing acts on it.
      {'Correct its name.' if is_misspelt else 'Remove it; a label of your own needs a prefix, as in `my.label`.'}
    passes: |
      func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
        %y = tosa.exp %x {my.base = 2 : i32, _label = "y"} : (tensor<4xf32>) -> tensor<4xf32>
        return %y : tensor<4xf32>
      }
    fails: [my.base, base]
  - id: attribute/invalid
    summary: An attribute has the kind and the length that the specification gives it.
    clause: Operator Arguments
    breach: invalid
    message: "{name} is {actual}, but {op} needs {expected}"
    help: Correct the attribute.
    fails: {op: MAX_POOL2D, pad: [0, 0]}
  - id: attribute/needs-extension
    summary: The target has the extension that an attribute's value belongs to.
    clause: Enumerations
    breach: unsupported
    message: "{what} needs {needs}"
    help: Use a value that needs no extension.
    passes: {op: RESCALE, rounding_mode: DOUBLE_ROUND, flags: --extension doubleround}
    fails: {op: RESCALE, rounding_mode: DOUBLE_ROUND}
  - id: attribute/needs-version
    summary: An attribute of a later version is at its default.
    clause: Operator Arguments
    breach: unsupported
    grouped_by: message
    message: "{what} needs TOSA {newer}"
    help: >-
      TOSA {version} would ignore it and compute something else, so do
      without it{', or export for TOSA ' + newer if version == '0.80' else ''}.
    passes: |
      func.func @main(%x: tensor<4xi8>) -> tensor<4xi32> {
        %y = tosa.cast %x {input_unsigned = false} : (tensor<4xi8>) -> tensor<4xi32>
        return %y : tensor<4xi32>
      }
    fails: ["= false", "= true"]
