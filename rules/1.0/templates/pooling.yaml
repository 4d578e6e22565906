format: 1
# A window whose size is given, and which has no dilation.
extends: window
parameters:
  IH: {summary: The input's height.}
  IW: {summary: The input's width.}
  OH: {summary: The output's height.}
  OW: {summary: The output's width.}
  kernel_y: {summary: The window's height.}
  kernel_x: {summary: The window's width.}
  stride_y: {summary: The stride down.}
  stride_x: {summary: The stride across.}
  pad_top: {summary: The padding above.}
  pad_bottom: {summary: The padding below.}
  pad_left: {summary: The padding on the left.}
  pad_right: {summary: The padding on the right.}
let:
  sides:
    height: {size: IH, out: OH, extent: kernel_y, step: stride_y, before: pad_top, after: pad_bottom}
    width: {size: IW, out: OW, extent: kernel_x, step: stride_x, before: pad_left, after: pad_right}
  is_window_valid: kernel_y >= 1 and kernel_x >= 1
  # The stride leaves a remainder, and the next window would start within the input.
  may_round_up: >-
    count([(side.size + side.before + side.after - side.extent) % side.step > max(side.step + side.after - side.extent, 0)
           for side in sides], true) > 0
limits:
  MAX_KERNEL: [kernel_y, kernel_x, pad_top, pad_bottom, pad_left, pad_right]
  MAX_STRIDE: [stride_y, stride_x]
checks:
  - id: kernel-positive
    summary: Each side of the kernel is at least 1.
    clause: ERROR_IF
    breach: invalid
    require: is_window_valid
    message: the kernel is {[kernel_y, kernel_x]}, but each side must be at least 1
    help: A kernel of [1, 1] leaves each element as it is.
    passes: {kernel: [1, 1], input: 1x7x7x3x_}
    fails: [{kernel: [0, 2]}, {kernel: [2, 0]}]
  - id: pad-below-kernel
    summary: Padding is smaller than the kernel, so that every window holds some input.
    clause: ERROR_IF
    breach: invalid
    after: kernel-positive
    each: side, * in sides
    require: before < extent and after < extent
    message: the padding of the {side} is {[before, after]}, but must be below the kernel's {extent}
    help: >-
      {"Use a PAD with the type's least value instead." if op in ['MAX_POOL2D', 'MAX_POOL2D_ADAPTIVE'] else
      "Use a PAD instead only if the padding may count towards the mean. The pool leaves its own padding out, so that changes every mean at the edges."}
    passes: {pad: [1, 1, 1, 1], output: 1x5x5x3x_}
    fails: [{pad: [2, 0, 0, 0], output: 1x5x4x3x_}, {pad: [0, 0, 0, 2], output: 1x4x5x3x_}]
  # Inference solves this check, and must not guess a rounding.
  - amends: output-size
    when: is_window_valid and not may_round_up
  - amends: output-reachable
    passes: {flags: --profile dialect, input: "1x?x8x3x_", kernel: [3, 2], pad: [1, 1, 0, 0], output: 1x1x4x3x_}
    fails: {flags: --profile dialect, input: "1x?x8x3x_", kernel: [3, 2], pad: [2, 1, 0, 0], output: 1x1x4x3x_}
fixes:
  partial-window:
    for: window-fits
    summary: Where the output has room for a last, partial window, as with `ceil_mode`, the padding grows to hold it.
    safety: safe
    let:
      # How far the last window hangs over the padded input. Below 0, it is a remainder for the other fix to drop.
      overhangs: >-
        [first_known([(side.out - 1) * side.step + side.extent - side.size - side.before - side.after, 0])
        for side in sides]
    when: any(over > 0 for over in overhangs) and all(over < side.step for side, over in zip(sides, overhangs))
    message: padded {op} for its last, partial window
    help: pads the input for the last, partial window
    build:
      output:
        like: this
        pad: flattened([side.before, side.after + max(over, 0)] for side, over in zip(sides, overhangs))
    example: [{input: 1x7x7x3x_}, {input: 1x7x9x3x_}]
  drop-remainder:
    # As for a convolution, but the output's size must show that the pool rounds down.
    when: >-
      all(size >= 1 for size in kept if known(size))
      and all(slack >= 0 for slack in slacks if known(slack))
      and count([side.out == slack // side.step + 1 for side, slack in zip(sides, slacks)], false) == 0
      and (not may_round_up or known([side.out for side, rest in zip(sides, unused) if rest > 0]))
    example:
      - {input: 1x9x8x3x_}
      - {input: 1x8x9x3x_, kernel: [3, 3], stride: [2, 3], pad: [1, 1, 1, 1], output: 1x4x3x3x_}
  round-down:
    for: window-fits
    summary: >-
      Where the output's size is open, the last, partial window is dropped. A model with `ceil_mode` keeps that window,
      and the file does not say which is meant.
    safety: unsafe
    tolerance: 0
    let:
      slacks: "[side.size + side.before + side.after - side.extent for side in sides]"
      unused: "[first_known([slack % side.step, 0]) for side, slack in zip(sides, slacks)]"
      crops: "[max(rest - side.after, 0) for side, rest in zip(sides, unused)]"
      kept: "[size - crop for size, crop in zip(inputs[0].shape, [0] + crops + [0])]"
      sizes: "[slack // side.step + 1 for side, slack in zip(sides, slacks)]"
    when: >-
      may_round_up and all(slack >= 0 for slack in slacks if known(slack))
      and count([side.out == size for side, size in zip(sides, sizes)], false) == 0
      and not known([side.out for side, rest in zip(sides, unused) if rest > 0])
    message: rounded the open size of {op} down to {sizes}, which is wrong if the model uses ceil_mode
    help: rounds the output's open size down to {sizes}; if the model uses ceil_mode, declare the larger size instead
    build:
      output:
        like: this
        input: {op: SLICE, input1: "inputs[0]", start: [0, 0, 0, 0], size: sizes_or_placeholders(kept), if_needed: true}
        pad: flattened([side.before, max(side.after - rest, 0)] for side, rest in zip(sides, unused))
    example: {flags: --profile dialect, input: 1x9x8x3x_, output: "1x?x4x3x_"}
