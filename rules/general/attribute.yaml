format: 1
rules:
  - id: attribute/missing
    summary: An operator has every attribute that has no default.
    clause: Operator Arguments
    message: "{op} needs the attribute {name}: {expected}"
    help: Check that the exporter writes the version that you check against; attributes differ between versions.
    fails: {op: MAX_POOL2D, stride: null}
  - id: attribute/invalid
    summary: An attribute has the kind and the length that the specification gives it.
    clause: Operator Arguments
    message: "{name} is {actual}, but {op} needs {expected}"
    help: Correct the attribute.
    fails: {op: MAX_POOL2D, pad: [0, 0]}
  - id: attribute/needs-extension
    summary: The target has the extension that an attribute's value belongs to.
    clause: Enumerations
    message: "{what} needs {needs}"
    help: If the target has it, add {flags}. Otherwise export with another value.
    passes: {op: RESCALE, rounding_mode: DOUBLE_ROUND, flags: --extension doubleround}
    fails: {op: RESCALE, rounding_mode: DOUBLE_ROUND}
  - id: attribute/needs-version
    summary: An attribute of a later version is at its default.
    clause: Operator Arguments
    grouped_by: message
    message: "{what} needs TOSA {newer}"
    help: >-
      If the target has it, {'export for TOSA' if version == '0.80' else 'add --spec'} {newer}.
      TOSA {version} would ignore it and compute something else.
    passes: |
      func.func @main(%x: tensor<4xi8>) -> tensor<4xi32> {
        %y = tosa.cast %x {input_unsigned = false} : (tensor<4xi8>) -> tensor<4xi32>
        return %y : tensor<4xi32>
      }
    fails: ["= false", "= true"]
