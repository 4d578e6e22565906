format: 1
default: "1.0"

# Oldest first. Each has a folder beside this file, which states what differs from the version it builds on.
versions:
  "0.80":
    title: TOSA 0.80.0
    also: ["0.8", 0.80.0, 0.80.1]
    builds_on: "1.0"
  "1.0":
    title: TOSA 1.0.2
    also: ["1", 1.0.0, 1.0.1, 1.0.2]
  "1.1":
    title: the TOSA 1.1 draft of 2026-08-07 (revision cd5acdd)
    also: [1.1.0, 1.1.draft, 1.1-draft]
    builds_on: "1.0"

# What no TOSA version allows and a graph on its way to deployment may have. `--extension` takes these names too.
relaxations:
  PLUS-F64: f64 on CONST and CAST
  QUANTIZED-TYPES: quantised element types
  DYNAMIC-SIZES: dynamic sizes and unranked tensors
  RESHAPE-PLACEHOLDER: one -1 among a reshape's sizes

# The words of ExecuTorch's target strings, such as TOSA-1.0+INT+cf, that differ from ours.
executorch:
  profiles: {int: pro-int, fp: pro-fp, bi: base, mi: main, u55: ethos-u55}
  extensions: {cf: controlflow, var: variable}
