format: 1
op: EQUAL
more_types:
  - {in_t: i64, out_t: bool, needs: EXT-INT64}
