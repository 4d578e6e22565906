format: 1
op: CONST
more_types:
  - {out_t: [i64, fp8ue8m0, fp4e2m1, fp6e2m3, fp6e3m2, mxint8, Tosa_BlockScaled], needs: DEDUCED}
