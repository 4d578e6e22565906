format: 1
op: CLAMP
let:
  pool: input.producer
checks:
  - id: my-npu/clamp-after-stride
    when: pool == 'MAX_POOL2D'
    require: pool.stride == [1, 1]
    message: the {pool.name} before this CLAMP has the stride {pool.stride}, but only a stride of 1 can be clamped
    passes: |
      !image = tensor<1x4x4x2xi8>
      !pooled = tensor<1x3x3x2xi8>
      func.func @main(%x: !image) -> !pooled {
        %0 = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
          : (!image) -> !pooled
        %1 = tosa.clamp %0 {min_val = 0 : i8, max_val = 96 : i8} : (!pooled) -> !pooled
        return %1 : !pooled
      }
    fails:
      - ["i64: 1, 1", "i64: 2, 2", 3x3, 2x2]
    fix:
      safety: safe
      when: is_integer(in_out_t)
      build:
        clamped: {like: this, input: pool.input}
        output: {op: MAX_POOL2D, like: pool, input: clamped}
