format: 1
op: BITWISE_XOR
more_types:
  - {in_out_t: i64, needs: EXT-INT64}
