format: 1
rules:
  - id: type/f64
    summary: >-
      No TOSA profile has f64. Exporters leave it behind for float64 buffers, Python scalars and the variance of a
      normalisation. The extension plus-f64 admits it on CONST and CAST alone.
    clause: Supported Number Formats
    breach: unsupported
    message: f64 is in no TOSA profile
    help: Compute in f32, which rounds more coarsely.
    spread: {what: f64, verb: compute in it, narrows_to: f32}
    fails: {op: ADD, in_out_t: f64}
  - id: type/i64
    summary: Before TOSA 1.1 there is no i64. PyTorch uses it for token ids, masks and indices.
    clause: Supported Number Formats
    breach: unsupported
    message: i64 is not in TOSA {version}; it needs TOSA {newer} with {needs}
    help: Compute in i32, which gives the same results only while every value fits it.
    unless: DIALECT
    spread: {what: i64, verb: compute in it}
    fails: {op: ADD, in_out_t: i64}
  - id: type/unsigned
    summary: TOSA's integers are signless. Only an operator's attribute makes it read one as unsigned.
    clause: Integer Behavior
    breach: unsupported
    message: >-
      {element} is {'not supported here by' if version == '0.80' else 'in no profile of'} TOSA {version}, whose integers
      are signless
    help: >-
      Use {signless}{'; no operator reads that as unsigned' if element not in ['ui8', 'ui16'] else
      ', and convert with a RESCALE, the one operator that takes ui8 and ui16' if version == '0.80' else
      ', and convert with a RESCALE that has input_unsigned or output_unsigned set'}.
    unless: DIALECT
    spread: {what: the unsigned type, verb: carry it}
    fails: {op: CLAMP, in_out_t: ui8}
  - id: type/unknown
    summary: An element type is one of TOSA's number formats.
    clause: Supported Number Formats
    breach: unsupported
    message: "{element} is not an element type of TOSA {version}"
    help: Convert to a type that TOSA has before exporting.
    fails: {op: IDENTITY, in_out_t: i24}
  - id: type/not-a-tensor
    summary: Every value is a tensor or a shape.
    clause: Operator Arguments
    breach: unsupported
    message: "{type} is neither a tensor nor a shape"
    help: Lower it to tensors before exporting; a scalar is a tensor of rank 0.
    passes: |
      func.func @main(%x: tensor<f32>) -> tensor<f32> {
        return %x : tensor<f32>
      }
    fails: [tensor<f32>, f32]
  - id: type/mismatch
    summary: Arguments that share a type in the specification have the same element type.
    clause: Operator Arguments
    breach: invalid
    message: "{name} is {actual} and {other} is {expected}, but {op} needs them to be the same"
    help: TOSA converts nothing by itself. Give both one type.
    fails: {op: ADD, input2: 1x3xf16}
  - id: type/quantization-changes
    summary: >-
      An operator that only moves data keeps their scale, zero point and sign. Otherwise the same bits would stand for
      other numbers, and nothing would show it once the quantised types are gone.
    clause: Quantized Convolutions and Elementwise Operators
    breach: invalid
    message: "{name} is {given}, but the result is {result}, and {op} copies the bits as they are"
    help: Give the result the input's quantised type, and RESCALE it.
    passes: |
      // flags: --profile dialect
      func.func @main(%x: tensor<2x!quant.uniform<i8:f32, 0.5:3>>) -> tensor<2x!quant.uniform<i8:f32, 5.0e-01:3>> {
        %y = tosa.reverse %x {axis = 0 : i32}
          : (tensor<2x!quant.uniform<i8:f32, 0.5:3>>) -> tensor<2x!quant.uniform<i8:f32, 5.0e-01:3>>
        return %y : tensor<2x!quant.uniform<i8:f32, 5.0e-01:3>>
      }
    fails:
      - ["5.0e-01:3", "0.25:3"]
      - ["5.0e-01:3", "0.5:4"]
      - ["i8:f32, 5.0e-01", "u8:f32, 0.5"]
  - id: type/operand
    summary: An argument whose element type is fixed has that type.
    clause: Operator Arguments
    breach: unsupported
    message: "{name} is {actual}, but {op} needs {expected}"
    help: Give it the type {expected}.
    fails: {op: SELECT, input1: 2x3xi8}
  - id: type/needs-profile
    summary: The target has a profile that supports the operator with these types.
    clause: Supported Data Types
    breach: unsupported
    message: "{what} needs {needs}"
    help: Write the model without it.
    passes: {op: ADD, flags: --profile pro-fp}
    fails: {op: ADD, flags: --profile base}
  - id: type/needs-extension
    summary: The target has the extensions that the operator needs with these types.
    clause: Supported Data Types
    breach: unsupported
    message: "{what} needs {needs}"
    help: Write the model without it.
    passes: {op: ADD, in_out_t: bf16, flags: --extension bf16}
    fails: {op: ADD, in_out_t: bf16}
  - id: type/needs-version
    summary: The version that is checked supports the operator with these types.
    clause: Supported Data Types
    breach: unsupported
    grouped_by: message
    message: "{what} needs TOSA {newer}{' with ' + needs if needs != '' else ''}"
    help: Use types that TOSA {version} supports{', or export for TOSA ' + newer if version == '0.80' else ''}.
    passes: {op: CAST, in_t: bool, out_t: f32, flags: --spec 1.1}
    fails: {op: CAST, in_t: bool, out_t: f32}
  - id: type/unsupported
    summary: Some profile or extension supports the operator with these types.
    clause: Supported Data Types
    breach: unsupported
    message: "{what} is in no profile or extension"
    help: The target has no types that would do in their place. --explain {op} lists those of every target.
    fails: {op: ADD, in_out_t: i8}
