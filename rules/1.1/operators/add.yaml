format: 1
op: ADD
more_types:
  - {in_out_t: i64, needs: EXT-INT64}
