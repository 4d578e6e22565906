format: 1
summary: The floating-point profile of TOSA 1.x alone
profiles: [PRO-FP]
level: 8k
