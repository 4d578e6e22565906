format: 1
# Microscaled values whose scales are a tensor of their own.
parameters:
  scaled: {summary: Each tensor of values with its scales., fields: [data, scales]}
attributes:
  block_size: block_size
let:
  block: 32 if block_size == 'BLOCK_SIZE_32' else 1
checks:
  - id: block-size
    summary: Values have scales exactly where the block size is above 1.
    clause: ERROR_IF
    breach: invalid
    require: (block > 1) == (len(scaled) > 0)
    let:
      having: "'without' if block > 1 else 'with'"
      needed_size: "'BLOCK_SIZE_1' if block > 1 else 'BLOCK_SIZE_32'"
    message: block_size is {block_size}, but values {having} scales need {needed_size}
    help: Give the operator that block size.
    fails: {block_size: BLOCK_SIZE_1}
  - id: whole-blocks
    summary: The innermost size of scaled values is a whole number of blocks.
    clause: ERROR_IF
    breach: invalid
    after: block-size
    each: data, scales in scaled
    require: data.rank >= 1 and data.shape[-1] % block == 0
    message: "{data.name} has the shape {data.shape}, but its innermost size must be a multiple of the block's {block}"
    help: Pad the innermost dimension before scaling.
  - id: scale-shape
    summary: There is one scale for each block of values.
    clause: ERROR_IF
    breach: invalid
    after: whole-blocks
    each: data, scales in scaled
    require: scales.shape == data.shape[:-1] + [data.shape[-1] // block]
    message: >-
      {scales.name} has the shape {scales.shape}, but {data.name} {data.shape} in blocks of {block} needs
      {data.shape[:-1] + [data.shape[-1] // block]}
    help: Give the scales that shape.
example: {flags: --extension mx-common --extension mx-fp4e2m1, block_size: BLOCK_SIZE_32}
