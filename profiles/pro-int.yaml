format: 1
summary: The integer profile of TOSA 1.x alone
profiles: [PRO-INT]
level: 8k
