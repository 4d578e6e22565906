format: 1
summary: The Main Training profile of TOSA 0.80, which is main with tables that are not constants
aliases: [mt]
profiles: [BI, MI, MT]
level: 8k
versions:
  "1.0": &gone
    unavailable: has no training profile; only TOSA 0.80 has one, so use main
  "1.1": *gone
