format: 1
op: TABLE
# The table is an attribute, except in Main Training.
inputs:
  table: {type: table_t, shape: [TABLE_SIZE], constant: unless MT}
types:
  - {in_t: i8, table_t: i8, out_t: i8}
  - {in_t: i16, table_t: i16, out_t: i32}
