format: 1
op: TABLE
summary: Looks each element up in a table.
inputs:
  input1: {type: in_t, shape: S}
  table: {type: table_t, shape: [TABLE_SIZE], constant: unless EXT-DYNAMIC}
outputs:
  output: {type: out_t, shape: S}
types:
  - {in_t: i8, table_t: i8, out_t: i8, needs: PRO-INT}
  - {in_t: i16, table_t: i16, out_t: i32, needs: EXT-INT16}
let:
  entries: 256 if in_t == 'i8' else 513
checks:
  - id: length
    summary: The table has 256 entries for i8, and 513 for i16.
    clause: REQUIRE
    when: in_t in ['i8', 'i16']
    require: TABLE_SIZE == entries
    message: the table has {TABLE_SIZE} entries, but {in_t} needs {entries}
    help: Resample the table to that length.
    fails: {table: 255x_ = 1}
example: {input1: 2x3x_, table: 256x_ = 1, output: 2x3x_}
