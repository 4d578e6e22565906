format: 1
op: TABLE
summary: Looks each element up in a table.
traits: [elementwise]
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
  points: table.values
  # The entries from which an i16 table steps further than interpolation allows.
  steep: "[i for i in range(512) if not fits(points[i + 1] - points[i], 'i16')]"
checks:
  - id: length
    summary: The table has 256 entries for i8, and 513 for i16.
    clause: REQUIRE
    breach: invalid
    when: in_t in ['i8', 'i16']
    require: TABLE_SIZE == entries
    message: the table has {TABLE_SIZE} entries, but {in_t} needs {entries}
    help: Resample the table to that length, which changes the values between its entries.
    fails: [{table: 255x_ = 1}, {table: 257x_ = 1}, {flags: --extension int16, in_t: i16, table: 512x_ = 1}]
  - id: slope
    summary: No constant i16 input falls between two entries whose difference does not fit i16.
    clause: REQUIRE
    breach: invalid
    after: length
    when: in_t == 'i16' and input1.is_constant and len(steep) > 0
    each: value in input1.values
    require: (value >> 7) + 256 not in steep
    message: >-
      the input {value} falls between the entries {points[(value >> 7) + 256]} and {points[(value >> 7) + 257]}, whose
      difference overflows i16
    help: Spread the step over more entries, which changes the results near it.
    passes:
      - flags: --extension int16
        in_t: i16
        input1: 2x3x_ = 128
        table: 513x_ = 1
        replace: &step ["dense<1> : tensor<513x", "sparse<[[256], [257]], [-1, 32767]> : tensor<513x"]
      - {input1: 2x3x_ = 1}
    fails: {flags: --extension int16, in_t: i16, input1: 2x3x_ = 127, table: 513x_ = 1, replace: *step}
  - id: steep-step
    severity: warning
    summary: The difference between neighbouring entries of an i16 table fits i16, since any input may fall there.
    clause: REQUIRE in apply_lookup_s
    breach: unsupported
    after: length
    when: in_t == 'i16' and table.is_constant and not input1.is_constant
    require: len(steep) == 0
    message: >-
      the table steps from {points[steep[0]]} to {points[steep[0] + 1]} at entry {steep[0]}, which overflows i16, so the
      result is unpredictable for inputs from {(steep[0] - 256) * 128} to {(steep[0] - 256) * 128 + 127}
    help: Spread the step over more entries.
    passes:
      - {flags: --extension int16, in_t: i16, table: 513x_ = 1}
      - {flags: --profile dialect, in_t: i16, table: 513x_}
    fails:
      - {flags: --extension int16, in_t: i16, table: 513x_ = 1, replace: *step}
      - {flags: --extension int16, in_t: i16, table: 513x_ = 1,
         replace: ["dense<1> : tensor<513x", "sparse<[[511], [512]], [1, -32768]> : tensor<513x"]}
example: {input1: 2x3x_, table: 256x_ = 1, output: 2x3x_}
