format: 1
op: MUL
more_types:
  - {in_t: i64, out_t: i64, needs: EXT-INT64}
