format: 1
summary: The integer profile of TOSA 1.x alone
profiles: [PRO-INT]
level: 8k
versions:
  "0.80":
    unavailable: has no profile pro-int; use base for integers alone, or main for integers and floats
