format: 1
# A window that slides over a padded input. The operator defines `sides`, a row for each direction of sliding:
# its name, the input's size, the output's size, the window's extent, the stride, and the padding before and after.
checks:
  - id: stride-positive
    summary: Each stride is at least 1.
    clause: ERROR_IF
    each: side, size, out, extent, step, before, after in sides
    require: step >= 1
    message: the stride along the {side} is {step}, but must be at least 1
    help: Use a stride of 1 to visit every position.
    fails: {stride: [0, 2]}
  - id: pad-not-negative
    summary: Padding is not negative.
    clause: ERROR_IF
    each: side, size, out, extent, step, before, after in sides
    require: before >= 0 and after >= 0
    message: the padding of the {side} is {[before, after]}, but must be at least 0
    help: Crop with a SLICE instead.
    fails: [{pad: [-2, 0, 0, 0]}, {pad: [-1, 0, 0, 0]}, {pad: [0, 0, 0, -1]}]
  - id: window-fits
    summary: The stride takes the window exactly to the end of the padded input.
    clause: ERROR_IF in idiv_check
    after: [stride-positive, pad-not-negative]
    when: is_window_valid
    each: side, size, out, extent, step, before, after in sides
    require: size + before + after >= extent and (size + before + after - extent) % step == 0
    message: a window of {extent} with stride {step} does not tile the padded {side} {size + before + after}
    help: >-
      {'Pad the input, which is short by' if size + before + after < extent else 'Crop the input or its padding by'}
      {extent - size - before - after if size + before + after < extent else (size + before + after - extent) % step}.
    fails: {stride: [4, 2]}
  - id: output-size
    summary: The output has one element for each position of the window.
    clause: ERROR_IF
    after: window-fits
    when: is_window_valid
    each: side, size, out, extent, step, before, after in sides
    require: out == (size + before + after - extent) // step + 1
    message: >-
      the output's {side} is {out}, but a window of {extent} with stride {step} over the padded {side}
      {size + before + after} gives {(size + before + after - extent) // step + 1}
    help: Give the output that size.
    fails: {stride: [1, 2]}
