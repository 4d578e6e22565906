format: 1
# A window that slides over a padded input.
parameters:
  sides:
    summary: >-
      Each direction of sliding: the input's size, the output's, the window's extent, the stride, and the padding.
    fields: [name, size, out, extent, step, before, after]
  is_window_valid: {summary: Whether the extents make sense. Another check says so where they do not.}
# The star in `side, * in sides` stands for the fields from `size` on, under their own names.
checks:
  - id: stride-positive
    summary: Each stride is at least 1.
    clause: ERROR_IF
    each: side, * in sides
    require: step >= 1
    message: the stride along the {side} is {step}, but must be at least 1
    help: Use a stride of 1 to visit every position.
    fails: {stride: [0, 2]}
  - id: pad-not-negative
    summary: Padding is not negative.
    clause: ERROR_IF
    each: side, * in sides
    require: before >= 0 and after >= 0
    message: the padding of the {side} is {[before, after]}, but must be at least 0
    help: Crop with a SLICE instead.
    fails: [{pad: [-2, 0, 0, 0]}, {pad: [-1, 0, 0, 0]}, {pad: [0, 0, 0, -1]}]
  - id: window-fits
    summary: The stride takes the window exactly to the end of the padded input.
    clause: ERROR_IF in idiv_check
    after: [stride-positive, pad-not-negative]
    when: is_window_valid
    each: side, * in sides
    require: size + before + after >= extent and (size + before + after - extent) % step == 0
    let:
      slack: size + before + after - extent
      remedy: "'Pad the input, which is short by' if slack < 0 else 'Crop the input or its padding by'"
      misfit: -slack if slack < 0 else slack % step
    message: a window of {extent} with stride {step} does not tile the padded {side} {size + before + after}
    help: "{remedy} {misfit}."
    fails: {stride: [4, 2]}
  - id: output-size
    summary: The output has one element for each position of the window.
    clause: ERROR_IF
    after: window-fits
    when: is_window_valid
    each: side, * in sides
    require: out == (size + before + after - extent) // step + 1
    message: >-
      the output's {side} is {out}, but a window of {extent} with stride {step} over the padded {side}
      {size + before + after} gives {(size + before + after - extent) // step + 1}
    help: Give the output that size.
    fails: {stride: [1, 2]}
