format: 1
# For operators that take block-scaled tensors. The operator defines `offsets`: each tensor with its zero point.
checks:
  - id: zero-point-type
    summary: A zero point has its tensor's type, or f32 for a block-scaled tensor.
    clause: Supported Data Types
    each: tensor, zp in offsets
    require: zp.element == ('f32' if block_of(tensor.element) > 1 else tensor.element)
    message: >-
      {zp.name} is {zp.element}, but must be {'f32' if block_of(tensor.element) > 1 else tensor.element} for
      {tensor.name} of {tensor.element}
    help: Give the zero point that type.
