format: 1
op: CLZ
types:
  - {in_out_t: i32}
