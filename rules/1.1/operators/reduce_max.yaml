format: 1
op: REDUCE_MAX
more_types:
  - {in_out_t: i64, needs: EXT-INT64}
