format: 1
op: LOGICAL_LEFT_SHIFT
more_types:
  - {in_out_t: i64, needs: EXT-INT64}
