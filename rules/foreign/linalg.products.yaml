format: 1
op:
  [linalg.batch_matmul, linalg.batch_matmul_transpose_a, linalg.batch_matmul_transpose_b,
   linalg.matmul, linalg.matmul_transpose_a, linalg.matmul_transpose_b]
summary: Adds the product of two matrices, or of two batches of them, to a third. Both are first cast to its type.
inputs:
  A: {min_rank: 2}
  B: {min_rank: 2}
  init: {type: T, shape: S}
attributes:
  cast: {kind: text, default: "#linalg.type_fn<cast_signed>"}
  # The reader gives the loop that indexes each dimension of each operand.
  indexing_maps: {kind: ints, default: []}
outputs:
  result: {type: T, shape: S}
fixes:
  matmul:
    for: operator/foreign
    summary: >-
      A static matrix product becomes a MATMUL, with an ADD of what it starts from. TOSA leaves the order of a float sum
      open, and an integer sum that overflows is unpredictable.
    safety: unsafe
    let:
      batch: "[0] if 'batch' in op else []"
      m: len(batch)
      rank: m + 2
      has_maps: len(indexing_maps) > 0
      flips_A: indexing_maps[:rank] == batch + [m + 2, m] if has_maps else 'transpose_a' in op
      flips_B: indexing_maps[rank:2 * rank] == batch + [m + 1, m + 2] if has_maps else 'transpose_b' in op
      loops: >-
        batch + ([m + 2, m] if flips_A else [m, m + 2]) + batch + ([m + 1, m + 2] if flips_B else [m + 2, m + 1])
        + batch + [m, m + 1]
      # MATMUL itself widens these exactly.
      factor_type: A.element if A.element == B.element and [A.element, T] in [['i8', 'i32'], ['f16', 'f32']] else T
      is_from_zero: >-
        init.producer == 'linalg.fill' and init.sources[0].value == 0
        or init.is_constant and all(value == 0 for index, value in extremes(init))
    when: >-
      A.rank == B.rank == len(S) == rank and known([A.shape, B.shape]) and (not has_maps or indexing_maps == loops)
      and 'cast_signed' in cast and A.shape[:m] == B.shape[:m] == S[:m]
      and all(is_float(x.element) if is_float(T) else x.element in ['i8', 'i16', 'i32', 'i64'] for x in inputs)
    help: replaces it with MATMUL, {'which may sum in another order' if is_float(T) else 'whose sum must not overflow'}
    build:
      batches:
        op: RESHAPE
        each: factor in [A, B]
        input1: {op: CAST, input: factor, output_type: factor_type, if_needed: true}
        shape: ([1] + factor.shape)[-3:]
        if_needed: true
      flipped: {op: TRANSPOSE, each: factor in batches, input1: factor, perms: [0, 2, 1]}
      products:
        op: RESHAPE
        input1:
          op: MATMUL
          A: flipped[0] if flips_A else batches[0]
          B: flipped[1] if flips_B else batches[1]
          A_zp: 0
          B_zp: 0
          output_type: T
        shape: S
        if_needed: true
      sum: {op: ADD, input1: init, input2: products}
      result: products if first_known([is_from_zero, false]) else sum
    example: |
      func.func @main(%a: tensor<2x4xf32>, %b: tensor<4x3xf32>, %c: tensor<2x3xf32>) -> tensor<2x3xf32> {
        %0 = linalg.matmul ins(%a, %b : tensor<2x4xf32>, tensor<4x3xf32>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
        return %0 : tensor<2x3xf32>
      }
