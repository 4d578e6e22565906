format: 1
op: CONST_SHAPE
# LLVM 20 writes the specification's shape_t so, for PAD and TILE.
attributes:
  values: {kind: constant, type: index, spelled: value}
needs: null
# LLVM 20 writes the empty shape with one unused value.
upgrade:
  when: output.size == 0
  build:
    output: {op: CONST_SHAPE, values: []}
