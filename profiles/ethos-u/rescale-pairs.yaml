format: 1
# The TFLite converter brings an input of an ADD or a SUB to the common scale in two steps: it widens, and then scales.
let:
  first_rescale: input.producer
  # One RESCALE does the work of both with the product of their multipliers, cut to 31 bits.
  both_multipliers: first_rescale.multiplier.value * multiplier.value
  dropped_bits: max(bit_length(both_multipliers) - 31, 0)
  merged_multiplier: both_multipliers >> dropped_bits
  merged_shift: first_rescale.shift.value + shift.value - dropped_bits
  centred_limits: "[end - first_rescale.input_zero for end in limits(first_rescale.in_t)]"
  first_only_widens: >-
    first_rescale.multiplier.value == 1 << (bit_length(first_rescale.multiplier.value) - 1)
    and bit_length(first_rescale.multiplier.value) > first_rescale.shift.value
checks:
  - id: ethos-u/rescale-pair
    severity: note
    summary: >-
      An input of i8 or i16 reaches an ADD or a SUB through one RESCALE. Vela fuses one into the sum, but not two in a
      row, and then stores each step in i32.
    clause: Vela's compiler
    breach: unsupported
    when: >-
      in_t == 'i32' and first_rescale == 'RESCALE' and len(output.users) > 0
      and all(user in ['ADD', 'SUB'] for user in output.users)
    let:
      can_merge: >-
        (first_rescale.input.storage == 'i8' or first_rescale.input.storage == 'i16' and first_only_widens)
        and max(bit_length(end) for end in centred_limits) < merged_shift <= 62
    require: not can_merge
    message: >-
      this is the second of two RESCALEs before {output.users[0]}, so Vela can fuse neither, and stores their results in
      i32
    help: Merge them into one RESCALE from {first_rescale.in_t}.
    passes: |
      !input = i8
      !narrow = tensor<256x!input>
      !wide = tensor<256xi32>
      func.func @main(%x: !narrow, %y: !wide) -> !wide {
        %m0 = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
        %s0 = "tosa.const"() <{values = dense<10> : tensor<1xi8>}> : () -> tensor<1xi8>
        %z0 = "tosa.const"() <{values = dense<-5> : tensor<1x!input>}> : () -> tensor<1x!input>
        %m1 = "tosa.const"() <{values = dense<1717986854> : tensor<1xi32>}> : () -> tensor<1xi32>
        %s1 = "tosa.const"() <{values = dense<33> : tensor<1xi8>}> : () -> tensor<1xi8>
        %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
        %wide = tosa.rescale %x, %m0, %s0, %z0, %zero {scale32 = true, rounding_mode = DOUBLE_ROUND,
          per_channel = false, input_unsigned = false, output_unsigned = false}
          : (!narrow, tensor<1xi32>, tensor<1xi8>, tensor<1x!input>, tensor<1xi32>) -> !wide
        %scaled = tosa.rescale %wide, %m1, %s1, %zero, %zero {scale32 = true, rounding_mode = DOUBLE_ROUND,
          per_channel = false, input_unsigned = false, output_unsigned = false}
          : (!wide, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> !wide
        %sum = tosa.maximum %scaled, %y : (!wide, !wide) -> !wide
        return %sum : !wide
      }
    fails: [maximum, add]
    more_examples: examples/rescale-pairs.yaml
    fix:
      - summary: Two RESCALEs before an ADD or a SUB become one, where that gives the same result for every input.
        safety: safe
        let: &error
          rounds_twice: rounding_mode == 'DOUBLE_ROUND' and shift.value > 31
          centred_inputs: range(centred_limits[0], centred_limits[1] + 1)
          widened: >-
            rescaled(centred_inputs, first_rescale.multiplier.value, first_rescale.shift.value,
                     first_rescale.rounding_mode == 'DOUBLE_ROUND')
          old_and_new: >-
            zip(rescaled(widened, multiplier.value, shift.value, rounds_twice),
                rescaled(centred_inputs, merged_multiplier, merged_shift))
          # All 256 values of i8 are tried. An i16 is widened exactly, so only a second rounding can move its result.
          error: >-
            max(abs(old - new) for old, new in old_and_new) if first_rescale.in_t == 'i8' else (1 if rounds_twice else 0)
        when: error == 0
        message: merged two RESCALEs, which gives the same result for every input
        help: merges them, which gives the same result for every input
        build: &merged
          output:
            op: RESCALE
            like: first_rescale
            multiplier: {op: CONST, values: merged_multiplier, output_type: i32, output_shape: [1]}
            shift: merged_shift
            scale32: true
            rounding_mode: SINGLE_ROUND
        example:
          in_t: i32
          out_t: i32
          multiplier: 1x_ = 1717986854
          shift: 1x_ = 33
          replace:
            - "(%input: tensor<2x3xi32>) -> tensor<2x3xi32> {"
            - |-
              (%x: tensor<2x3xi8>) -> tensor<2x3xi32> {
                %m = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
                %s = "tosa.const"() <{values = dense<10> : tensor<1xi8>}> : () -> tensor<1xi8>
                %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
                %input = tosa.rescale %x, %m, %s, %s, %zero {scale32 = true, rounding_mode = SINGLE_ROUND,
                  per_channel = false, input_unsigned = false, output_unsigned = false}
                  : (tensor<2x3xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<2x3xi32>
            - return %output
            - |-
              %sum = tosa.add %output, %output : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
                return %sum
      - summary: Any other such pair becomes one RESCALE too. The help gives the most by which its i32 result changes.
        safety: unsafe
        let: *error
        message: merged two RESCALEs, which changes their i32 result by at most {error}
        help: merges them, which changes their i32 result by at most {error}
        build: *merged
