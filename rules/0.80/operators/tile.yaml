format: 1
op: TILE
inputs:
  multiples: null
  # LLVM 20 has this in place of the attribute.
  multiples_input: {type: shape, optional: true, constant: unless DYNAMIC-SIZES}
attributes:
  multiples: {kind: sizes, default: []}
types:
  - {in_out_t: [f32, f16, bf16], needs: MI or MT}
  - {in_out_t: [bool, i8, i16, i32]}
let:
  times: multiples_input.values if len(inputs) == 2 else multiples
  length: multiples_input.size if len(inputs) == 2 else len(multiples)
checks:
  - amends: multiples-length
    passes: [{}, {multiples: null, multiples_input: [1, 2]}]
upgrade:
  build:
    output: {like: this, multiples: multiples_input if len(inputs) == 2 else multiples}
