format: 1
op: TABLE
inputs:
  table: {type: table_t, shape: [TABLE_SIZE]}
types:
  - {in_t: i8, table_t: i8, out_t: i8}
  - {in_t: i16, table_t: i16, out_t: i32}
