format: 1
# REDUCE_SUM on the Ethos-U55. What limits a sum along the last axis is the RESCALE after it: see rescale.yaml.
let:
  folded: "[product(input.shape[:axis]), input.shape[axis], product(input.shape[axis + 1:])]"
checks:
  - id: ethos-u55/sum-size
    summary: Unless it is the last, the summed axis spans at most 65536, and so do the axes before it and after it.
    clause: Vela's constraints
    after: axis-in-range
    when: axis != rank - 1
    require: max(folded) <= MAX_DIMENSION
    message: >-
      the elements before, along and after the axis number {folded}, but the NPU takes at most {MAX_DIMENSION} of each
    help: Sum the tensor in slices.
    passes:
      - {in_out_t: i32, input: 65536x3x_, axis: 0, output: 1x3x_}
      - {in_out_t: i32, input: 1x65536x2x_, axis: 1, output: 1x1x2x_}
    fails:
      - {in_out_t: i32, input: 65537x3x_, axis: 0, output: 1x3x_}
      - {in_out_t: i32, input: 65537x2x1x_, axis: 1, output: 65537x1x1x_}
      - {in_out_t: i32, input: 1x65537x_, axis: 0, output: 1x65537x_}
    fix:
      summary: A REDUCE_SUM that is too large is done on two halves, which are halved again if need be.
      safety: safe
      when: known(input.shape)
      build:
        flat: {op: RESHAPE, input1: input, shape: folded, if_needed: true}
        longest: "[d for d in range(3) if folded[d] == max(folded)][0]"
        halves:
          op: SLICE
          each: start, length in [(0, max(folded) // 2), (max(folded) // 2, (max(folded) + 1) // 2)]
          input1: flat
          start: with_item([0, 0, 0], longest, start)
          size: with_item(folded, longest, length)
        head: {op: REDUCE_SUM, input: "halves[0]", axis: 1}
        tail: {op: REDUCE_SUM, input: "halves[1]", axis: 1}
        apart: {op: CONCAT, input1: [head, tail], axis: longest}
        # Carrying on from the first half's sum keeps the order of the additions, and so adds no overflow.
        carried: {op: REDUCE_SUM, input: {op: CONCAT, input1: "[head, halves[1]]", axis: 1}, axis: 1}
        output: {op: RESHAPE, input1: carried if longest == 1 else apart, shape: output.shape, if_needed: true}
