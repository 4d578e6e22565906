format: 1
# The zero points of tensors that may be block-scaled.
parameters:
  offsets: {summary: Each tensor with its zero point., fields: [tensor, zp]}
checks:
  - id: zero-point-type
    summary: A zero point has its tensor's type, or f32 for a block-scaled tensor.
    clause: Supported Data Types
    breach: invalid
    each: tensor, zp in offsets
    let:
      needed_t: "'f32' if block_of(tensor.element) > 1 else tensor.element"
    require: zp.element == needed_t
    message: "{zp.name} is {zp.element}, but must be {needed_t} for {tensor.name} of {tensor.element}"
    help: Give the zero point that type.
