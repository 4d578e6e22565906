format: 1
more_types:
  - {in_out_t: Tosa_BlockScaled, needs: DEDUCED}
