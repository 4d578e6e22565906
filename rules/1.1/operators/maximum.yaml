format: 1
op: MAXIMUM
more_types:
  - {in_out_t: i64, needs: EXT-INT64}
