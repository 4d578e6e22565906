format: 1
summary: Integer and floating-point operators, with no extension
aliases: [mi]
profiles: [PRO-INT, PRO-FP]
level: 8k
versions:
  "0.80": {profiles: [BI, MI]}
