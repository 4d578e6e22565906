format: 1
op: REDUCE_MIN
more_types:
  - {in_out_t: i64, needs: EXT-INT64}
