format: 1
# What every tensor must satisfy, whichever operator it belongs to. An example is a tensor's type.
limits:
  MAX_RANK: tensor.rank
  MAX_LOG2_SIZE: bit_length(tensor.bytes)
rules:
  - id: tensor/unranked
    summary: Every tensor has a rank.
    clause: Tensors
    breach: unsupported
    unless: DYNAMIC-SIZES
    require: known(tensor.rank)
    message: a deployed graph has static shapes, but {tensor} has no rank
    help: Give the inputs static shapes and run shape inference, such as mlir-opt --tosa-infer-shapes.
    spread: {what: an unranked tensor, verb: work on such tensors}
    fails: "*xf32"
  - id: tensor/dynamic-size
    summary: Every size is known when the graph is compiled.
    clause: Tensors
    breach: unsupported
    unless: DYNAMIC-SIZES
    require: not known(tensor.rank) or known(tensor.shape)
    message: a deployed graph has static shapes, but {tensor} has a dynamic size
    help: Export with fixed input sizes.
    spread: {what: the dynamic size, verb: depend on it}
    fails: "?x3xf32"
  - id: tensor/size-below-one
    summary: Every size is at least 1; TOSA has no empty tensors.
    clause: Tensors
    breach: unsupported
    when: known(tensor.rank)
    require: all(size >= 1 for size in tensor.shape if known(size))
    message: "{tensor} has a size below 1, but every size must be at least 1"
    help: Remove the empty tensor, and whatever reads it, from the model.
    passes:
      - 2x1xf32
      - {flags: --profile dialect, type: "?x1xf32"}
    fails:
      - 2x0xf32
      - {flags: --profile dialect, type: "?x0xf32"}
  - id: tensor/partial-block
    summary: A block-scaled tensor has an innermost dimension, and that holds a whole number of blocks.
    clause: ERROR_IF of each operator that takes block_scale_t
    breach: unsupported
    when: block_of(tensor.element) > 1
    require: tensor.rank >= 1 and tensor.shape[-1] % block_of(tensor.element) == 0
    message: "{tensor} is block-scaled, so it needs an innermost size that is a multiple of {block_of(tensor.element)}"
    help: Pad or reshape it before casting to the block-scaled type.
    passes:
      - |
        // flags: --spec 1.1 --extension mx-common --extension mx-fp4e2m1
        !blocks = tensor<2x64x!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:f4E2M1FN>>
        func.func @main(%x: !blocks) -> !blocks {
          return %x : !blocks
        }
      - [2x64x, 32x]
    fails:
      - [2x64x, 2x48x]
      - [2x64x, ""]
  - id: tensor/too-many-elements
    summary: A tensor has at most INT64_MAX elements.
    clause: tensor_size
    breach: unsupported
    when: known(tensor.rank)
    require: bit_length(static_product(tensor.shape)) <= 63
    message: "{tensor} has {static_product(tensor.shape)} elements, more than INT64_MAX"
    help: Look for a size that overflowed in the exporter.
    passes:
      - 2x3xf32
      - {flags: --level none, type: 9223372036854775807xi8}
    fails: 4294967296x2147483648xi8
