format: 1
op: RESIZE
more_types:
  - {in_t: [fp8e4m3, fp8e5m2, Tosa_BlockScaled], out_t: in_t, needs: DEDUCED}
checks:
  - id: block-scaled-mode
    summary: A block-scaled image is resized by NEAREST_NEIGHBOR.
    clause: ERROR_IF
    breach: invalid
    when: block_of(in_t) > 1
    require: mode == 'NEAREST_NEIGHBOR'
    message: the mode is {mode}, but must be NEAREST_NEIGHBOR for {in_t}
    help: Cast to a plain float type to interpolate.
    passes:
      flags: --extension mx-common --extension mx-int8
      in_t: bs32_fp8ue8m0_mxint8
      input: 1x4x4x32x_
      mode: NEAREST_NEIGHBOR
      output: 1x7x7x32x_
    fails:
      flags: --extension mx-common --extension mx-int8
      in_t: bs32_fp8ue8m0_mxint8
      input: 1x4x4x32x_
      output: 1x7x7x32x_
