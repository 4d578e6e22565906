format: 1
# TRANSPOSE on the Ethos-U55.
let:
  # Moving only dimensions of 1 is a reshape.
  moves_data: >-
    [d for d in perms if input1.shape[d] != 1] != [d for d in range(input1.rank) if input1.shape[d] != 1]
  # Vela swaps two dimensions at a time, and folds all the others into one.
  swaps: "[(d, other) for d, other in enumerate(perms) if other != d and d not in perms[:d]]"
  # It puts each position right in turn, by a swap with a later one. These are the orders on the way, up to rank 6.
  sorted_0: range(input1.rank)
  sorted_1: "[perms[0] if d == sorted_0[0] else sorted_0[0] if d == perms[0] else d for d in sorted_0]"
  sorted_2: "[perms[1] if d == sorted_1[1] else sorted_1[1] if d == perms[1] else d for d in sorted_1]"
  sorted_3: "[perms[2] if d == sorted_2[2] else sorted_2[2] if d == perms[2] else d for d in sorted_2]"
  sorted_4: "[perms[3] if d == sorted_3[3] else sorted_3[3] if d == perms[3] else d for d in sorted_3]"
  sorting_orders: "[sorted_0, sorted_1, sorted_2, sorted_3, sorted_4]"
  # Before that, it joins two TRANSPOSEs in a row, and moves one ahead of a RESHAPE that only adds or drops ones.
  is_merged_transpose: >-
    input1.producer == 'TRANSPOSE' and input1.users == ['TRANSPOSE'] or output.users == ['TRANSPOSE']
    or input1.producer == 'RESHAPE' and input1.users == ['TRANSPOSE']
    and [n for n in input1.sources[0].shape if n != 1] == [n for n in input1.shape if n != 1]
checks:
  - id: ethos-u55/transpose-size
    summary: Each pair of dimensions that TRANSPOSE swaps, and all the others together, span at most 65536.
    clause: Vela's constraints
    breach: unsupported
    after: output-shape
    when: moves_data
    each: a, b in swaps
    require: max(input1.shape[a], input1.shape[b], input1.size // input1.shape[a] // input1.shape[b]) <= MAX_DIMENSION
    message: >-
      swapping dimensions {a} and {b} of {input1.shape} takes sizes of {input1.shape[a]}, {input1.shape[b]} and
      {input1.size // input1.shape[a] // input1.shape[b]} for the rest, but the NPU takes at most {MAX_DIMENSION}
    help: Transpose the tensor in slices.
    passes: {in_out_t: i8, input1: 2x65536x_, output: 65536x2x_}
    fails: {in_out_t: i8, input1: 2x65537x_, output: 65537x2x_}
  - id: ethos-u55/transpose-fold
    severity: warning
    summary: >-
      A TRANSPOSE that Vela first merges with a neighbour, and that is more than three-dimensional, has at most 65536
      elements in all but any two dimensions, or 16384 of i32. Past that, Vela compiles some orders and not others.
    clause: Vela's constraints
    breach: unsupported
    after: ethos-u55/transpose-size
    when: >-
      is_merged_transpose and moves_data and (product(input1.shape[:-3]) > 1 or perms[:-3] != range(input1.rank - 3))
    each: a, size in enumerate(input1.shape[:-1])
    let:
      limit: MAX_I32_RUN if in_out_t == 'i32' else MAX_DIMENSION
    require: input1.size // size // min(input1.shape[a + 1:]) <= limit
    message: >-
      all but two dimensions of {input1.shape} hold {input1.size // size // min(input1.shape[a + 1:])} elements,
      and above {limit} Vela may refuse the order {perms}
    help: Try it with Vela. If it fails, transpose the tensor in slices.
    passes:
      - |
        !image = tensor<2x256x256x2xi8>
        func.func @main(%x: !image) -> !image {
          %y = tosa.transpose %x {perms = array<i32: 0, 2, 1, 3>} : (!image) -> !image
          %z = tosa.transpose %y {perms = array<i32: 0, 2, 1, 3>} : (!image) -> !image
          return %z : !image
        }
    fails:
      - in_out_t: i8
        input1: 2x2x256x257x_
        perms: [0, 2, 1, 3]
        output: 2x256x2x257x_
        replace:
          - "(%input1: tensor<2x2x256x257xi8>) -> tensor<2x256x2x257xi8> {"
          - |-
            (%x: tensor<2x1x2x256x257xi8>) -> tensor<2x256x2x257xi8> {
              %shape = tosa.const_shape {values = dense<[2, 2, 256, 257]> : tensor<4xindex>} : () -> !tosa.shape<4>
              %input1 = tosa.reshape %x, %shape : (tensor<2x1x2x256x257xi8>, !tosa.shape<4>) -> tensor<2x2x256x257xi8>
    more_examples: examples/transpose.yaml
  - id: ethos-u55/transpose-depth
    summary: A TRANSPOSE of i32 moves runs of at most 16384 elements.
    clause: Vela's constraints
    breach: unsupported
    after: ethos-u55/transpose-size
    when: in_out_t == 'i32' and moves_data
    require: product(input1.shape[max(d for d, other in enumerate(perms) if other != d) + 1:]) <= MAX_I32_RUN
    message: >-
      the last dimensions of {input1.shape}, which stay in place, hold more than the {MAX_I32_RUN} elements of i32
      that the NPU moves at once
    help: Transpose the tensor in slices.
    passes:
      - {in_out_t: i32, input1: 2x3x16384x_, perms: [1, 0, 2], output: 3x2x16384x_}
      - {in_out_t: i32, input1: 1x2x1x32769x_, perms: [2, 1, 0, 3], output: 1x2x1x32769x_}
    fails: {in_out_t: i32, input1: 2x3x16385x_, perms: [1, 0, 2], output: 3x2x16385x_}
  - id: ethos-u55/transpose-steps
    summary: >-
      Each step by which Vela carries out a TRANSPOSE fits the NPU. To swap two dimensions, it moves them to the two
      ends, and each move folds the tensor into three sizes of at most 65536, or 16384 for a run of i32.
    clause: Vela's compiler
    breach: unsupported
    after: [ethos-u55/transpose-size, ethos-u55/transpose-depth]
    when: moves_data and not is_merged_transpose
    each: a in [k for k in range(input1.rank - 1) if sorting_orders[k][k] != perms[k]]
    let:
      b: "[k for k, d in enumerate(sorting_orders[a]) if d == perms[a]][0]"
      sizes: "[input1.shape[d] for d in sorting_orders[a]]"
      before: product(sizes[:a])
      between: product(sizes[a + 1:b])
      behind: product(sizes[b + 1:])
      wider: max(sizes[a], sizes[b])
      # Two of an image's three dimensions, or the last two of any tensor, are swapped where they are.
      is_direct: a == input1.rank - 2 or a >= input1.rank - 3 and product(sizes[:-3]) == 1
      moves_to_front: a > 0 and not is_direct
      moves_to_back: b < input1.rank - 1 and not is_direct
      run: between * behind * (max(wider, before) if moves_to_front else 1)
      fold: max(run, before * between * (max(wider, behind) if moves_to_back else behind))
      is_long_run: in_out_t == 'i32' and run > MAX_I32_RUN
    require: fold <= MAX_DIMENSION and not is_long_run
    message: >-
      to give {input1.shape} the order {perms}, Vela folds {run if is_long_run else fold} elements into one dimension,
      but the NPU takes at most {MAX_I32_RUN if is_long_run else MAX_DIMENSION}
    help: Transpose the tensor in slices.
    passes: {in_out_t: i8, input1: 2x256x256x2x_, perms: [0, 2, 1, 3], output: 2x256x256x2x_}
    fails: {in_out_t: i8, input1: 1x128x129x3x2x2x_, perms: [0, 3, 1, 4, 2, 5], output: 1x3x128x2x129x2x_}
    more_examples: examples/transpose.yaml
fixes:
  halve:
    for: [ethos-u55/transpose-size, ethos-u55/transpose-depth, ethos-u55/transpose-steps]
    summary: A TRANSPOSE that is too large is done on two halves, which are halved again if need be.
    safety: safe
    when: known(input1.shape)
    build:
      size: max(input1.shape)
      longest: "[d for d in range(input1.rank) if input1.shape[d] == size][0]"
      halves:
        like: this
        each: start, length in [(0, size // 2), (size // 2, (size + 1) // 2)]
        input1:
          op: SLICE
          input1: input1
          start: with_item([0 for d in perms], longest, start)
          size: with_item(input1.shape, longest, length)
      output: {op: CONCAT, input1: halves, axis: "[place for place, d in enumerate(perms) if d == longest][0]"}
