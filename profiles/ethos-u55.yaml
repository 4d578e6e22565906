format: 1
summary: Arm Ethos-U55, as Vela compiles for it
spec: "1.0"
extends: base
extensions: [int16, int4, doubleround]
forbid:
  operators: [GATHER, SCATTER, SELECT, EQUAL, GREATER, GREATER_EQUAL]
