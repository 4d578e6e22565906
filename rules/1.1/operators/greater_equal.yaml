format: 1
op: GREATER_EQUAL
more_types:
  - {in_t: i64, out_t: bool, needs: EXT-INT64}
