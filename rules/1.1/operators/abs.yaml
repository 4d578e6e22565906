format: 1
op: ABS
more_types:
  - {in_out_t: i64, needs: EXT-INT64}
