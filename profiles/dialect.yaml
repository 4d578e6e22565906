format: 1
summary: Well formed but not yet deployable, as a graph is part of the way through a compiler
extends: main
extensions: [all, plus-f64, quantized-types, dynamic-sizes, reshape-placeholder, dialect]
level: none
severity: {weights/missing: warning}
versions:
  "0.80": {profiles: [MT]}
