format: 1
# Values that may have scales. The draft's list of both is two arguments here.
extends: separate-scales
parameters:
  has_scales: {summary: Whether the input has scales.}
traits: [moves-data]
checks:
  - id: scales-kept
    summary: The output has scales exactly where the input has.
    clause: ERROR_IF
    breach: invalid
    require: len(outputs) == (2 if has_scales else 1)
    let:
      input_having: "'with' if has_scales else 'without'"
      output_having: "'without' if has_scales else 'with'"
    message: the input is values {input_having} scales, but the output is values {output_having} them
    help: Give the operator one output for the values, and one for the scales if it takes them.
    fails: {output_scale: []}
