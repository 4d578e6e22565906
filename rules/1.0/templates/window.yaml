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
    breach: invalid
    each: side, * in sides
    require: step >= 1
    message: the stride along the {side} is {step}, but must be at least 1
    help: Use a stride of 1 to visit every position.
    fails: {stride: [0, 2]}
  - id: pad-not-negative
    summary: Padding is not negative.
    clause: ERROR_IF
    breach: invalid
    each: side, * in sides
    require: before >= 0 and after >= 0
    message: the padding of the {side} is {[before, after]}, but must be at least 0
    help: Crop with a SLICE instead.
    fails: [{pad: [-2, 0, 0, 0]}, {pad: [-1, 0, 0, 0]}, {pad: [0, 0, 0, -1]}]
  - id: window-fits
    summary: The stride takes the window exactly to the end of the padded input.
    clause: ERROR_IF in idiv_check
    breach: invalid
    after: [stride-positive, pad-not-negative]
    when: is_window_valid
    each: side, * in sides
    require: size + before + after >= extent and (size + before + after - extent) % step == 0
    let:
      slack: size + before + after - extent
      # A PAD before the operator would count towards a mean, or could be a maximum.
      remedy: "'Raise the attribute pad, which leaves the input short by' if slack < 0 else 'Crop the input or its padding by'"
      misfit: -slack if slack < 0 else slack % step
    message: a window of {extent} with stride {step} does not tile the padded {side} {size + before + after}
    help: "{remedy} {misfit}."
    fails: {stride: [4, 2]}
  - id: output-size
    summary: The output has one element for each position of the window.
    clause: ERROR_IF
    breach: invalid
    after: window-fits
    when: is_window_valid
    each: side, * in sides
    require: out == (size + before + after - extent) // step + 1
    message: >-
      the output's {side} is {out}, but a window of {extent} with stride {step} over the padded {side}
      {size + before + after} gives {(size + before + after - extent) // step + 1}
    help: >-
      Give the output the sizes {[(each.size + each.before + each.after - each.extent) // each.step + 1 for each in sides]}
      between its batch and its channels.
    fails: {stride: [1, 2]}
  - id: output-reachable
    summary: Where the input's or the kernel's size is dynamic, some size gives the output's.
    clause: ERROR_IF
    breach: invalid
    each: side, * in sides
    # Solved for the extent and for the size, the output's formula must give at least 1.
    require: >-
      known([size, extent])
      or (size + before + after > (out - 1) * step and (out - 1) * step + extent > before + after)
    let:
      dynamic_part: "'kernel' if known(size) else 'input'"
    message: >-
      the output's {side} is {out}, which no {dynamic_part} gives with stride {step} and the padding {[before, after]}
    help: Give the output another size, or a dynamic one.
    passes:
      - {flags: --profile dialect, weight: "?x?x?x?x_", pad: [1, 1, 0, 0], output: 1x6x4x6x_}
      - {flags: --profile dialect, input: "1x?x9x3x_", pad: [2, 2, 0, 0], output: 1x2x4x6x_}
      - {flags: --profile dialect, input: "1x?x9x3x_", pad: [4, 4, 0, 0], output: 1x5x4x6x_}
    fails:
      - {flags: --profile dialect, weight: "?x?x?x?x_", pad: [1, 0, 0, 0], output: 1x6x4x6x_}
      - {flags: --profile dialect, input: "1x?x9x3x_", pad: [2, 3, 0, 0], output: 1x2x4x6x_}
fixes:
  drop-remainder:
    for: window-fits
    summary: What no window reaches is dropped, first from the padding and then by a SLICE of the input.
    safety: safe
    let:
      slacks: "[side.size + side.before + side.after - side.extent for side in sides]"
      unused: "[first_known([slack % side.step, 0]) for side, slack in zip(sides, slacks)]"
      crops: "[max(rest - side.after, 0) for side, rest in zip(sides, unused)]"
      kept: "[size - crop for size, crop in zip(inputs[0].shape, [0] + crops + [0])]"
    when: >-
      all(size >= 1 for size in kept if known(size))
      and all(slack >= 0 for slack in slacks if known(slack))
      and count([side.out == slack // side.step + 1 for side, slack in zip(sides, slacks)], false) == 0
    message: dropped the last {unused} of {op}'s padded input, which no window reaches
    help: drops the last {unused} of the padded input, which no window reaches
    build:
      output:
        like: this
        input:
          op: SLICE
          input1: inputs[0]
          start: "[0 for size in kept]"
          size: sizes_or_placeholders(kept)
          if_needed: true
        pad: flattened([side.before, max(side.after - rest, 0)] for side, rest in zip(sides, unused))
