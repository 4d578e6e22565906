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
      - [2x256x256x2, 1x257x257x2]
      - [256x256x2xi8, 128x128x2xi32]
      - [2x256x256x2, 300x1x1x300]
      - [2x256x256x2, 2x2x2x16384]
      - [2x256x256x2, 1024x8x8x1]
      - in_out_t: i8
        input1: 3x2x256x256x_
        perms: [1, 0, 2, 3]
        output: 2x3x256x256x_
        replace:
          - return %output
          - |-
            %same = tosa.transpose %output {perms = array<i32: 0, 1, 2, 3>}
                : (tensor<2x3x256x256xi8>) -> tensor<2x3x256x256xi8>
              return %same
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
      - in_out_t: i8
        input1: 2x2x256x257x_
        perms: [0, 2, 1, 3]
        output: 2x256x2x257x_
        replace:
          - "(%input1: tensor<2x2x256x257xi8>) -> tensor<2x256x2x257xi8> {"
          - |-
            (%x: tensor<2x2x256x257xi8>) -> tensor<2x256x2x257xi8> {
              %input1 = tosa.transpose %x {perms = array<i32: 0, 1, 2, 3>}
                : (tensor<2x2x256x257xi8>) -> tensor<2x2x256x257xi8>
      - [256x256x2xi8, 129x129x2xi32]
      - [2x256x256x2, 32769x2x2x1]
      - in_out_t: i32
        input1: 1x145x113x2x_
        perms: [2, 1, 0, 3]
        output: 113x145x1x2x_
        replace:
          - return %output
          - |-
            %same = tosa.transpose %output {perms = array<i32: 0, 1, 2, 3>}
                : (tensor<113x145x1x2xi32>) -> tensor<113x145x1x2xi32>
              return %same
      - in_out_t: i8
        input1: 256x257x1x1x_
        perms: [1, 0, 2, 3]
        output: 257x256x1x1x_
        replace:
          - "(%input1: tensor<256x257x1x1xi8>) -> tensor<257x256x1x1xi8> {"
          - |-
            (%x: tensor<256x257xi8>) -> tensor<257x256x1x1xi8> {
              %shape = tosa.const_shape {values = dense<[256, 257, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
              %input1 = tosa.reshape %x, %shape : (tensor<256x257xi8>, !tosa.shape<4>) -> tensor<256x257x1x1xi8>
  - id: ethos-u55/transpose-depth
    summary: A TRANSPOSE of i32 moves runs of at most 16384 elements.
    clause: Vela's constraints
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
    passes:
      - {in_out_t: i8, input1: 2x256x256x2x_, perms: [0, 2, 1, 3], output: 2x256x256x2x_}
      - {in_out_t: i8, input1: 1x65537x_, perms: [1, 0], output: 65537x1x_}
      - {in_out_t: i8, input1: 256x2x2x_, perms: [2, 0, 1], output: 2x256x2x_}
      - {in_out_t: i32, input1: 1x1x257x2x_, perms: [3, 2, 0, 1], output: 2x257x1x1x_}
      - {in_out_t: i8, input1: 2x1x2x1x256x_, perms: [1, 4, 3, 2, 0], output: 1x256x1x2x2x_}
      - {in_out_t: i32, input1: 256x1x2x2x1x_, perms: [2, 4, 0, 3, 1], output: 2x1x256x2x1x_}
      - {in_out_t: i32, input1: 2x1x128x256x_, perms: [3, 2, 1, 0], output: 256x128x1x2x_}
      - {in_out_t: i8, input1: 1x256x2x2x2x_, perms: [2, 0, 3, 4, 1], output: 2x1x2x2x256x_}
      - {in_out_t: i8, input1: 2x128x2x64x1x_, perms: [0, 1, 3, 2, 4], output: 2x128x64x2x1x_}
      - {in_out_t: i8, input1: 1x2x2x256x1x2x_, perms: [3, 0, 5, 1, 2, 4], output: 256x1x2x2x2x1x_}
      - {in_out_t: i8, input1: 2x2x129x2x64x2x_, perms: [1, 0, 5, 2, 3, 4], output: 2x2x2x129x2x64x_}
      - {in_out_t: i8, input1: 128x1x2x129x1x_, perms: [3, 1, 0, 4, 2], output: 129x1x128x1x2x_}
      - {in_out_t: i8, input1: 129x64x1x1x1x2x_, perms: [3, 1, 2, 4, 0, 5], output: 1x64x1x1x129x2x_}
      - {in_out_t: i8, input1: 2x1x128x128x2x1x_, perms: [4, 3, 1, 5, 2, 0], output: 2x128x1x1x128x2x_}
      - {in_out_t: i32, input1: 1x129x128x2x_, perms: [0, 3, 2, 1], output: 1x2x128x129x_}
      - {in_out_t: i32, input1: 2x8193x2x1x_, perms: [1, 2, 3, 0], output: 8193x2x1x2x_}
      - {in_out_t: i8, input1: 1x2x256x256x_, perms: [3, 0, 1, 2], output: 256x1x2x256x_}
    fails:
      - {in_out_t: i8, input1: 1x128x129x3x2x2x_, perms: [0, 3, 1, 4, 2, 5], output: 1x3x128x2x129x2x_}
      - in_out_t: i8
        input1: 2x2x256x257x_
        perms: [0, 2, 1, 3]
        output: 2x256x2x257x_
        replace:
          - "(%input1: tensor<2x2x256x257xi8>) -> tensor<2x256x2x257xi8> {"
          - |-
            (%x: tensor<263168xi8>) -> tensor<2x256x2x257xi8> {
              %shape = tosa.const_shape {values = dense<[2, 2, 256, 257]> : tensor<4xindex>} : () -> !tosa.shape<4>
              %input1 = tosa.reshape %x, %shape : (tensor<263168xi8>, !tosa.shape<4>) -> tensor<2x2x256x257xi8>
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
              %other = tosa.identity %input1 : (tensor<2x2x256x257xi8>) -> tensor<2x2x256x257xi8>
      - in_out_t: i8
        input1: 2x2x256x257x_
        perms: [0, 2, 1, 3]
        output: 2x256x2x257x_
        replace:
          - "(%input1: tensor<2x2x256x257xi8>) -> tensor<2x256x2x257xi8> {"
          - |-
            (%x: tensor<2x2x256x257xi8>) -> tensor<2x256x2x257xi8> {
              %input1 = tosa.transpose %x {perms = array<i32: 0, 1, 2, 3>}
                : (tensor<2x2x256x257xi8>) -> tensor<2x2x256x257xi8>
              %other = tosa.identity %input1 : (tensor<2x2x256x257xi8>) -> tensor<2x2x256x257xi8>
      - {in_out_t: i8, input1: 2x1x16385x2x1x_, perms: [2, 0, 4, 1, 3], output: 16385x2x1x1x2x_}
      - {in_out_t: i8, input1: 2x1x1x16384x2x2x_, perms: [0, 4, 5, 3, 2, 1], output: 2x2x2x16384x1x1x_}
      - {in_out_t: i32, input1: 2x1x2x2x16384x1x_, perms: [0, 1, 2, 5, 4, 3], output: 2x1x2x1x16384x2x_}
      - {in_out_t: i8, input1: 1x2x2x16385x2x_, perms: [0, 2, 1, 3, 4], output: 1x2x2x16385x2x_}
      - {in_out_t: i32, input1: 2x129x2x2x128x_, perms: [4, 0, 3, 1, 2], output: 128x2x2x129x2x_}
      - {in_out_t: i8, input1: 1x32769x2x1x_, perms: [2, 1, 0, 3], output: 2x32769x1x1x_}
      - {in_out_t: i8, input1: 1x32769x1x2x_, perms: [3, 2, 0, 1], output: 2x1x1x32769x_}
      - {in_out_t: i32, input1: 2x2x64x1x129x_, perms: [3, 1, 2, 0, 4], output: 1x2x64x2x129x_}
      - {in_out_t: i32, input1: 16385x2x2x1x_, perms: [2, 0, 3, 1], output: 2x16385x1x2x_}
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
