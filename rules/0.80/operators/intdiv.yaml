format: 1
op: INTDIV
types:
  - {in_out_t: i32}
example: {spelled: int_div}
