format: 1
op: TRANSPOSE
more_types:
  - {in_out_t: i64, needs: EXT-INT64}
  - {in_out_t: Tosa_BlockScaled, needs: DEDUCED}
checks:
  - id: blocks-stay-innermost
    summary: The innermost dimension of a block-scaled tensor stays in its place.
    clause: ERROR_IF
    breach: invalid
    after: perms-distinct
    when: block_of(in_out_t) > 1
    require: order[-1] == len(order) - 1
    message: perms is {order}, but must end in {len(order) - 1}, the dimension that holds the blocks
    help: Transpose before casting to the block-scaled type. Other elements then share a scale, and round differently.
    passes:
      flags: --extension mx-common --extension mx-int8
      in_out_t: bs32_fp8ue8m0_mxint8
      input1: 2x32x32x_
      perms: [1, 0, 2]
      output: 32x2x32x_
    fails:
      flags: --extension mx-common --extension mx-int8
      in_out_t: bs32_fp8ue8m0_mxint8
      input1: 2x32x32x_
      perms: [2, 0, 1]
      output: 32x2x32x_
