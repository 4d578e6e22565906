format: 1
extends: main
rules:
  - {op: ABS, checks: [{id: npu/no-abs, require: false, message: slow, fix: {safety: safe}}]}
