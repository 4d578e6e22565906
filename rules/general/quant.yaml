format: 1
# What every quantised type must satisfy. An example is a tensor's type.
flags: --profile dialect
example: "2x3x!quant.uniform<i8<-127:127>:f32:1, {0.5:1, 0.25:1, 2.0:1}>"
rules:
  - id: quant/not-deployable
    summary: >-
      TOSA has no quantised types. A deployed graph holds plain integers, with its zero points and scales as the inputs
      of operators.
    clause: Quantization Scaling
    breach: unsupported
    unless: QUANTIZED-TYPES
    require: false
    message: quantised types are in no TOSA profile; use the storage type {tensor.element}
    help: Replace the type with {tensor.element} once every zero point is explicit.
    spread: {what: the quantised type, verb: carry one}
    fails: {flags: --profile main, type: "2x3x!quant.uniform<i8:f32, 0.5:-3>"}
  - id: quant/storage-width
    summary: The storage type is an integer of at most 32 bits.
    clause: MLIR's quant dialect
    breach: invalid
    require: is_integer(storage) and bits(storage) <= 32
    message: the storage type is {storage}, but must be an integer of at most 32 bits
    help: Store the values in one of {storage_types}.
    fails:
      - "2x3x!quant.uniform<i64:f32, 0.5>"
      - {type: "2x3x!quant.uniform<i33:f32, 0.5>"}
  - id: quant/storage-type
    summary: The storage type is in Tosa_QuantizedInt, so it is unsigned only at 8 and 16 bits.
    clause: Supported Number Formats
    breach: unsupported
    after: quant/storage-width
    require: storage in storage_types
    message: the storage type is {storage}, but TOSA's are {storage_types}
    help: Use a signed type of 4, 8, 16 or 32 bits, or an unsigned one of 8 or 16.
    fails: "2x3x!quant.uniform<u32:f32, 0.5>"
  - id: quant/bounds-order
    summary: The least stored value is below the greatest.
    clause: MLIR's quant dialect
    breach: invalid
    after: quant/storage-width
    require: bounds[0] < bounds[1]
    message: the storage bounds are {bounds}, but the first must be below the second
    help: Write them as <least:greatest>.
    passes: {type: "2x3x!quant.uniform<i8<0:1>:f32, 0.5>"}
    fails:
      - "2x3x!quant.uniform<i8<127:-127>:f32, 0.5>"
      - {type: "2x3x!quant.uniform<i8<0:0>:f32, 0.5>"}
  - id: quant/bounds-range
    summary: The storage type holds the storage bounds.
    clause: MLIR's quant dialect
    breach: invalid
    after: quant/storage-width
    require: fits(bounds[0], storage) and fits(bounds[1], storage)
    message: the storage bounds are {bounds}, but {storage} holds {limits(storage)}
    help: Narrow the bounds, or check whether the storage should be signed.
    fails:
      - "2x3x!quant.uniform<i8<-200:127>:f32, 0.5>"
      - {type: "2x3x!quant.uniform<i8<-127:128>:f32, 0.5>"}
  - id: quant/expressed-type
    summary: The expressed type is a float.
    clause: MLIR's quant dialect
    breach: invalid
    require: is_float(expressed) or (expressed == '' and len(scales) == 0)
    message: the expressed type is {expressed if expressed != '' else 'missing'}, but must be a float
    help: Name the type that the stored values stand for, usually f32.
    passes:
      - 2x3x!quant.any<i8:f32>
      - 2x3x!quant.any<i8>
    fails:
      - "2x3x!quant.uniform<i8:i32, 0.5>"
      - {type: "2x3x!quant.any<i8:i32>"}
  - id: quant/scale
    summary: Every scale lies between the least positive and the greatest finite value of the expressed type.
    clause: MLIR's quant dialect
    breach: invalid
    each: channel, scale in enumerate(scales)
    require: scale_range[0] <= scale <= scale_range[1]
    message: >-
      the scale {'of channel ' if per_axis else ''}{channel if per_axis else ''} is {scale}, but must be a positive,
      finite {expressed}, from {scale_range[0]} to {scale_range[1]}
    help: A channel that is all zeros can take a scale of 1.
    passes:
      - {type: "2x3x!quant.uniform<i8:f16, 65504.0>"}
      - {type: "2x3x!quant.uniform<i8:f16, 5.9604644775390625e-8>"}
    fails:
      - "2x3x!quant.uniform<i8:f32, 0.0>"
      - {type: "2x3x!quant.uniform<i8:f16, 65504.5>"}
      - {type: "2x3x!quant.uniform<i8:f16, 5.96e-8>"}
      - {type: "2x3x!quant.uniform<i8:f32:0, {0.5, 1.0e-46}>"}
      - {type: "2x3x!quant.uniform<i8:f32, 0x7FF8000000000000>"}
      - {type: "2x3x!quant.uniform<i8:f32, 0x7FF0000000000000>"}
  - id: quant/zero-point
    summary: Every zero point is a value of the storage type.
    clause: MLIR's quant dialect
    breach: invalid
    after: quant/storage-width
    each: channel, zero_point in enumerate(zero_points)
    require: fits(zero_point, storage)
    message: >-
      the zero point {'of channel ' if per_axis else ''}{channel if per_axis else ''} is {zero_point}, but {storage}
      holds {limits(storage)}
    help: Check whether the storage should be signed; an unsigned zero point is 128 above the signed one.
    fails: "2x3x!quant.uniform<i8:f32, 0.5:128>"
  - id: quant/zero-point-bounds
    severity: warning
    summary: Every zero point is within the storage bounds, so that 0 can be stored. MLIR does not insist on it.
    clause: MLIR's quant dialect
    breach: unsupported
    after: [quant/bounds-order, quant/bounds-range, quant/zero-point]
    each: zero_point in zero_points
    require: bounds[0] <= zero_point <= bounds[1]
    message: the zero point {zero_point} is outside the storage bounds {bounds}, so no stored value stands for 0
    help: Widen the bounds, or quantise over a range that holds 0.
    passes: {type: "2x3x!quant.uniform<i8<-127:126>:f32, 0.5:126>"}
    fails:
      - "2x3x!quant.uniform<i8<-127:127>:f32, 0.5:-128>"
      - {type: "2x3x!quant.uniform<i8<-127:126>:f32, 0.5:127>"}
  - id: quant/axis
    summary: The quantised axis is one of the tensor's dimensions.
    clause: MLIR's quant dialect
    breach: invalid
    when: per_axis
    require: 0 <= axis < tensor.rank
    message: the quantised axis is {axis}, but the tensor has rank {tensor.rank}
    help: After a reshape or a transpose, the axis must follow its dimension.
    passes: {type: "2x3x!quant.uniform<i8:f32:0, {0.5, 0.25}>"}
    fails:
      - "2x3x!quant.uniform<i8:f32:2, {0.5, 0.25, 2.0}>"
      - {type: "2x3x!quant.uniform<i8:f32:-1, {0.5, 0.25, 2.0}>"}
  - id: quant/scale-count
    summary: There is one scale for each entry of the quantised dimension.
    clause: MLIR's quant dialect
    breach: invalid
    after: quant/axis
    when: per_axis
    require: len(scales) == tensor.shape[axis]
    message: there are {len(scales)} scales, but dimension {axis} has {tensor.shape[axis]} entries
    help: Give one scale for each entry, or check the axis.
    fails:
      - "2x3x!quant.uniform<i8:f32:1, {0.5, 0.25}>"
      - {type: "2x3x!quant.uniform<i8:f32:1, {0.5, 0.25, 2.0, 1.0}>"}
  - id: quant/block-axis
    summary: Each axis that a sub-channel type divides into blocks is one of the tensor's dimensions.
    clause: MLIR's quant dialect
    breach: invalid
    each: block_axis in block_axes
    require: 0 <= block_axis < tensor.rank
    message: axis {block_axis} is divided into blocks, but the tensor has rank {tensor.rank}
    help: After a reshape or a transpose, the axis must follow its dimension.
    passes: &blocks "2x4x!quant.uniform<i8:f32:{0:1, 1:2}, {{0.5, 0.25}, {2.0, 1.0}}>"
    fails:
      - "2x4x!quant.uniform<i8:f32:{2:1}, {{0.5}}>"
      - "2x4x!quant.uniform<i8:f32:{-1:4}, {{0.5}}>"
      - "2x4x!quant.uniform<i8:f32:{0:2, 3:1}, {{0.5}}>"
  - id: quant/block-size
    summary: The size of a sub-channel type's blocks is positive, and divides their dimension.
    clause: MLIR's quant dialect
    breach: invalid
    after: quant/block-axis
    each: block_axis, block_size in blocks
    require: block_size > 0 and tensor.shape[block_axis] % block_size == 0
    message: the blocks along axis {block_axis} have size {block_size}, which must be a positive divisor of the dimension
    help: Pad the dimension to a multiple of the block size, or choose another size.
    passes: *blocks
    fails:
      - "2x4x!quant.uniform<i8:f32:{1:3}, {{0.5}}>"
      - "2x4x!quant.uniform<i8:f32:{1:0}, {{0.5}}>"
      - "2x4x!quant.uniform<i8:f32:{1:-2}, {{0.5}}>"
  - id: quant/block-ranked
    summary: A tensor of a sub-channel type has a rank.
    clause: MLIR's quant dialect
    breach: invalid
    when: sub_channel
    require: known(tensor.rank)
    message: the tensor is unranked, but a sub-channel type needs a rank
    help: Give the tensor a rank; its sizes may stay dynamic.
    passes: *blocks
    fails: "*x!quant.uniform<i8:f32:{0:1}, {0.5}>"
  - id: quant/block-scale-rank
    summary: The scales of a sub-channel type nest as deep as the tensor's rank.
    clause: MLIR's quant dialect
    breach: invalid
    when: sub_channel
    require: len(scale_shape) == tensor.rank
    message: the scales have the shape {scale_shape}, but the tensor has rank {tensor.rank}
    help: Give the scales one level of braces for each dimension.
    passes: *blocks
    fails:
      - "2x4x!quant.uniform<i8:f32:{0:1}, {0.5, 0.25}>"
      - {type: "2x4x!quant.uniform<i8:f32:{0:1}, {{{0.5}}, {{0.25}}}>"}
  - id: quant/block-count
    summary: A sub-channel type has one scale for each block along each axis that it divides.
    clause: MLIR's quant dialect
    breach: invalid
    after: [quant/block-size, quant/block-scale-rank]
    each: block_axis, block_size in blocks
    require: scale_shape[block_axis] * block_size == tensor.shape[block_axis]
    message: >-
      along axis {block_axis} there are {scale_shape[block_axis]} scales for blocks of {block_size}, but the dimension
      has {tensor.shape[block_axis]} entries
    help: Give one scale for each block, or check the block size.
    passes: *blocks
    fails:
      - "2x4x!quant.uniform<i8:f32:{1:2}, {{0.5, 0.25, 2.0}}>"
      - {type: "2x4x!quant.uniform<i8:f32:{1:2}, {{0.5}}>"}
  - id: quant/undivided-axis
    summary: A sub-channel type has one scale along each axis that it does not divide.
    clause: MLIR's quant dialect
    breach: invalid
    after: [quant/block-axis, quant/block-scale-rank]
    each: dimension, count in enumerate(scale_shape)
    require: count == 1 or dimension in block_axes
    message: there are {count} scales along axis {dimension}, which is not divided into blocks
    help: List the axis with its block size, or give it one scale.
    passes: "2x4x!quant.uniform<i8:f32:{1:2}, {{0.5, 0.25}}>"
    fails: "2x4x!quant.uniform<i8:f32:{1:2}, {{0.5, 0.25}, {2.0, 1.0}}>"
