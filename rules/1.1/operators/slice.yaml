format: 1
op: SLICE
more_types:
  - {in_out_t: i64, needs: EXT-INT64}
  - {in_out_t: Tosa_BlockScaled, needs: DEDUCED}
checks:
  - id: whole-blocks
    summary: A window of a block-scaled tensor starts at the start of a block.
    clause: ERROR_IF
    breach: invalid
    after: lengths-match
    when: block_of(in_out_t) > 1
    require: starts[-1] % block_of(in_out_t) == 0
    message: the innermost start is {starts[-1]}, but must be a multiple of the block's {block_of(in_out_t)} elements
    help: Start at a block's edge, or cast to a plain float type first.
    passes:
      flags: --extension mx-common --extension mx-int8
      in_out_t: bs32_fp8ue8m0_mxint8
      input1: 2x64x_
      start: [0, 32]
      size: [2, 32]
      output: 2x32x_
    fails:
      - flags: --extension mx-common --extension mx-int8
        in_out_t: bs32_fp8ue8m0_mxint8
        input1: 2x64x_
        start: [0, 16]
        size: [2, 32]
        output: 2x32x_
      - {flags: --extension mx-common --extension mx-int8, in_out_t: bs32_fp8ue8m0_mxint8, input1: 64x_, start: [1],
         size: [32], output: 32x_}
  - amends: inside-input
    fails:
      - {start: "shape = [0, 2]"}
      - {flags: --profile dialect, start: [0, 3], size: [2, -1], output: "2x?x_"}
      - {flags: --profile dialect, input1: "?x3x_", start: shape<2>, size: [2, 4], output: 2x4x_}
