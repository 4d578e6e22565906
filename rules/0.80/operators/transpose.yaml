format: 1
op: TRANSPOSE
inputs:
  perms: {type: integers, shape: [LENGTH], constant: unless DYNAMIC-SIZES}
attributes:
  perms: null
types:
  - {in_out_t: [f32, f16, bf16], needs: MI or MT}
  - {in_out_t: [bool, i8, i16, i32]}
let:
  order: perms.values
checks:
  - amends: perms-length
    require: LENGTH == rank
    message: perms has {LENGTH} entries, but the {ranked_side} has rank {rank}
    fails: [{perms: "1x_ = [0]"}, {perms: "3x_ = [1, 0, 2]"}]
  - {amends: perms-in-range, fails: {perms: "2x_ = [2, 0]"}}
  - {amends: perms-distinct, fails: {perms: "2x_ = [1, 1]"}}
example: {perms: "2x_ = [1, 0]"}
