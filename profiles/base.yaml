format: 1
summary: Integer operators, with no extension
aliases: [bi]
profiles: [PRO-INT]
level: 8k
versions:
  "0.80": {profiles: [BI]}
