format: 1
rules:
  - id: constant/data-too-short
    summary: A constant's bytes fill its shape.
    clause: CONST
    breach: invalid
    message: "{type} takes {needed} bytes, but its data has {actual}"
    help: The writer lost data, or gave the constant the wrong type or shape.
    passes: &bytes |
      {"version": {"_major": 1, "_minor": 0}, "regions": [{"name": "main", "blocks": [{"name": "main",
        "operators": [{"op": "CONST", "outputs": ["c"]}],
        "tensors": [{"name": "c", "shape": [2], "type": "FP32", "data": [0, 0, 128, 63, 0, 0, 0, 64]}],
        "outputs": ["c"]}]}]}
    fails: ['"shape": [2]', '"shape": [3]']
  - id: constant/data-too-long
    severity: warning
    summary: >-
      A constant has no more bytes than its shape and the padding to a multiple of 8 explain. On an Ethos-U this is an error.
    clause: the serialization schema
    breach: unsupported
    message: "{type} takes {needed} bytes, but its data has {actual}, more than padding explains"
    help: >-
      {'That is the size of f64 data, which tosa-translate writes unchanged under FP32: narrow it before serializing.'
      if element == 'f32' and actual == 2 * needed else 'Check the type and the shape; the rest will be ignored.'}
    passes: *bytes
    fails: ["0, 64]", "0, 64, 0, 0, 0, 0, 0, 0, 0, 0]"]
  - id: constant/count
    summary: A literal has as many numbers as its type says.
    clause: CONST
    breach: invalid
    message: the literal has {actual}, but {type} needs {expected}
    help: Correct the literal or its type.
    passes: {op: CONST, values: "2x3x_ = [[1, 2, 3], [4, 5, 6]]"}
    fails: {op: CONST, values: "2x3x_ = [[1, 2], [3, 4]]"}
  - id: constant/dynamic-shape
    summary: A constant's numbers have a static shape.
    clause: CONST
    breach: invalid
    message: the constant's type is {type}, but its shape must be static
    help: Write the sizes out.
    passes: *bytes
    fails: ['"shape": [2]', '"shape": [-1]']
  - id: constant/sparse-index
    summary: Every index of a sparse literal is inside the shape.
    clause: CONST
    breach: invalid
    message: the index {index} lies outside {type}
    help: Give each index one coordinate for each dimension, counted from 0.
    passes: &sparse |
      func.func @main() -> tensor<3x4xf32> {
        %c = "tosa.const"() <{values = sparse<[[0, 1], [2, 3]], [1.5, -2.0]> : tensor<3x4xf32>}> : () -> tensor<3x4xf32>
        return %c : tensor<3x4xf32>
      }
    fails: ["[2, 3]", "[3, 0]"]
  - id: constant/sparse-count
    summary: A sparse literal has one value for each index.
    clause: CONST
    breach: invalid
    message: the literal has {indices} indices, but its values have the shape {values}
    help: Give one value for each index, or one for all.
    passes: *sparse
    fails: ["[1.5, -2.0]", "[1.5, -2.0, 3.0]"]
  - id: constant/out-of-range
    summary: Every integer is within its type's range, or its quantised type's storage bounds. i4 holds -7 to 7.
    clause: Supported Number Formats
    breach: invalid
    message: the value at {index}{channel} is {value}, but {owner} holds {low} to {high}
    help: Clamp the values when quantising, or use a wider type.
    passes: {op: CONST, out_t: i8, values: "2x3x_ = [[1, 2, 3], [4, 5, -128]]"}
    fails: {op: CONST, out_t: i8, values: "2x3x_ = [[1, 2, 3], [4, 5, -129]]"}
  - id: constant/overflow
    severity: warning
    summary: A finite number in a splat or a short list is finite in its type too. MLIR rounds it without a word.
    clause: Supported Number Formats
    breach: unsupported
    message: the value at {index} is {value}, too large for {element}
    help: Use a wider type, or write an infinity if that is what is meant.
    passes: {op: CONST, out_t: f16, values: 2x3x_ = 65504}
    fails: {op: CONST, out_t: f16, values: 2x3x_ = 65520}
