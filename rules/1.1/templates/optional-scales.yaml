format: 1
# The draft's list of values and, perhaps, their scales is two arguments here. The operator defines `has_scales`.
extends: separate-scales
traits: [moves-data]
checks:
  - id: scales-kept
    summary: The output has scales exactly where the input has.
    clause: ERROR_IF
    require: len(outputs) == (2 if has_scales else 1)
    message: >-
      the input is values {'with' if has_scales else 'without'} scales, but the output is values
      {'without' if has_scales else 'with'} them
    help: Give the operator one output for the values, and one for the scales if it takes them.
    fails: {output_scale: []}
