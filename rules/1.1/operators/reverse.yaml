format: 1
op: REVERSE
more_types:
  - {in_out_t: i64, needs: EXT-INT64}
  - {in_out_t: Tosa_BlockScaled, needs: DEDUCED}
