format: 1
summary: The floating-point profile of TOSA 1.x alone
profiles: [PRO-FP]
level: 8k
versions:
  "0.80":
    unavailable: has no profile pro-fp; use base for integers alone, or main for integers and floats
