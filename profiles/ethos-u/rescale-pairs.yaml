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
  rounds_twice: rounding_mode == 'DOUBLE_ROUND' and shift.value > 31
  # The converter widens an i16 with a CAST and a shift.
  left_shift: input.producer
  unshifted: left_shift.input1.producer.input
  lessened_shift: shift.value - left_shift.input2.value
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
  - id: ethos-u/shifted-rescale
    severity: note
    summary: >-
      An input of i16 reaches an ADD or a SUB through one RESCALE. The TFLite converter first widens it with a CAST and
      a LOGICAL_LEFT_SHIFT, whose results Vela stores in i32.
    clause: Vela's compiler
    breach: unsupported
    when: >-
      in_t == 'i32' and out_t == 'i32' and left_shift == 'LOGICAL_LEFT_SHIFT' and left_shift.input1.producer == 'CAST'
      and len(output.users) > 0 and all(user in ['ADD', 'SUB', 'RESHAPE'] for user in output.users)
    let:
      can_merge: unshifted.storage == 'i16' and 0 <= left_shift.input2.value <= 16 and lessened_shift >= 16
    require: not can_merge
    message: this RESCALE follows a CAST and a shift, whose results Vela stores in i32
    help: Merge the three into one RESCALE from i16.
    passes: |
      !wide = tensor<256xi32>
      func.func @main(%x: tensor<256xi16>, %y: !wide) -> !wide {
        %bits = "tosa.const"() <{values = dense<15> : tensor<1xi32>}> : () -> tensor<1xi32>
        %m = "tosa.const"() <{values = dense<1234894487> : tensor<1xi32>}> : () -> tensor<1xi32>
        %s = "tosa.const"() <{values = dense<38> : tensor<1xi8>}> : () -> tensor<1xi8>
        %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
        %wide = tosa.cast %x : (tensor<256xi16>) -> !wide
        %shifted = tosa.logical_left_shift %wide, %bits : (!wide, tensor<1xi32>) -> !wide
        %scaled = tosa.rescale %shifted, %m, %s, %zero, %zero {scale32 = true, rounding_mode = DOUBLE_ROUND,
          per_channel = false, input_unsigned = false, output_unsigned = false}
          : (!wide, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> !wide
        %sum = tosa.maximum %scaled, %y : (!wide, !wide) -> !wide
        return %sum : !wide
      }
    fails: [maximum, add]
    more_examples: examples/rescale-pairs.yaml
    fix:
      - summary: A CAST, a shift and a RESCALE that rounds once become one RESCALE.
        safety: safe
        when: not rounds_twice
        message: merged a CAST and a shift into a RESCALE, which gives the same result for every input
        help: merges the three, which gives the same result for every input
        build: &unshifted
          output: {like: this, input: unshifted, input_zp: 0, shift: lessened_shift, rounding_mode: SINGLE_ROUND,
                   output_type: i32}
        example:
          in_t: i32
          out_t: i32
          multiplier: 1x_ = 1234894487
          shift: 1x_ = 38
          replace:
            - "(%input: tensor<2x3xi32>) -> tensor<2x3xi32> {"
            - |-
              (%x: tensor<2x3xi16>) -> tensor<2x3xi32> {
                %bits = "tosa.const"() <{values = dense<15> : tensor<1x1xi32>}> : () -> tensor<1x1xi32>
                %wide = tosa.cast %x : (tensor<2x3xi16>) -> tensor<2x3xi32>
                %input = tosa.logical_left_shift %wide, %bits : (tensor<2x3xi32>, tensor<1x1xi32>) -> tensor<2x3xi32>
            - return %output
            - |-
              %sum = tosa.add %output, %output : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
                return %sum
      - summary: A CAST, a shift and a RESCALE that rounds twice become one that rounds once.
        safety: unsafe
        message: merged a CAST and a shift into a RESCALE, which changes its i32 result by at most 1
        help: merges the three, which changes their i32 result by at most 1
        build: *unshifted
  - id: ethos-u/unsigned-rescale-pair
    severity: note
    summary: >-
      An unsigned input is made signed and scaled by one RESCALE. The TFLite converter writes two, and Vela runs both
      over the whole image.
    clause: Vela's compiler
    breach: unsupported
    when: >-
      out_t != 'i32' and first_rescale == 'RESCALE' and input.users == ['RESCALE']
      and not (input_unsigned or output_unsigned)
    let:
      only_subtracts_128: >-
        first_rescale.in_t == 'i8' and first_rescale.input_unsigned and not first_rescale.output_unsigned
        and first_rescale.multiplier.value == 1 << first_rescale.shift.value
        and first_rescale.input_zero % 256 - first_rescale.output_zero == 128
    require: not only_subtracts_128
    message: the RESCALE before this one only makes its input signed, which this one can do itself
    help: Merge them into one RESCALE with input_unsigned.
    passes: |
      !image = tensor<256xi8>
      func.func @main(%x: !image) -> !image {
        %one = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
        %m = "tosa.const"() <{values = dense<1717986854> : tensor<1xi32>}> : () -> tensor<1xi32>
        %s0 = "tosa.const"() <{values = dense<30> : tensor<1xi8>}> : () -> tensor<1xi8>
        %s1 = "tosa.const"() <{values = dense<32> : tensor<1xi8>}> : () -> tensor<1xi8>
        %z0 = "tosa.const"() <{values = dense<100> : tensor<1xi8>}> : () -> tensor<1xi8>
        %z1 = "tosa.const"() <{values = dense<-27> : tensor<1xi8>}> : () -> tensor<1xi8>
        %z2 = "tosa.const"() <{values = dense<9> : tensor<1xi8>}> : () -> tensor<1xi8>
        %signed = tosa.rescale %x, %one, %s0, %z0, %z1 {scale32 = true, rounding_mode = SINGLE_ROUND,
          per_channel = false, input_unsigned = true, output_unsigned = false}
          : (!image, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> !image
        %y = tosa.rescale %signed, %m, %s1, %z2, %z1 {scale32 = true, rounding_mode = DOUBLE_ROUND,
          per_channel = false, input_unsigned = false, output_unsigned = false}
          : (!image, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> !image
        return %y : !image
      }
    fails: [dense<-27>, dense<-28>]
    more_examples: examples/rescale-pairs.yaml
    fix:
      summary: A RESCALE that only makes its input signed is merged into the next.
      safety: safe
      message: merged two RESCALEs, which gives the same result for every input
      help: merges them, which gives the same result for every input
      build:
        output: {like: this, input: first_rescale.input, input_unsigned: true, input_zp: input_zero + 128}
