format: 1
op: BITWISE_OR
more_types:
  - {in_out_t: i64, needs: EXT-INT64}
