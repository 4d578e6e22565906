format: 1
op: builtin.unrealized_conversion_cast
summary: Stands between two types while a conversion is under way. The TFLite converter leaves it around variables.
traits: [wraps]
inputs:
  source: {type: any, shape: S}
outputs:
  result: {type: any, shape: S}
fixes:
  remove:
    for: operator/foreign
    summary: A cast that changes nothing goes, and so does one that undoes the cast before it.
    safety: safe
    with_pinning: true
    let:
      undoes: source.producer == op and same_type(source.producer.source, result)
    when: same_type(source, result) or undoes
    message: removed a {op} that changes nothing
    help: removes it, since it changes nothing
    build:
      result: source if same_type(source, result) else source.producer.source
    example:
      - |
        func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
          %0 = builtin.unrealized_conversion_cast %x : tensor<2xf32> to tensor<2xf32>
          %1 = tosa.abs %0 : (tensor<2xf32>) -> tensor<2xf32>
          return %1 : tensor<2xf32>
        }
      - |
        func.func @main(%x: tensor<2xi32>) -> tensor<2xi32> {
          %0 = builtin.unrealized_conversion_cast %x : tensor<2xi32> to tensor<2xui32>
          %1 = builtin.unrealized_conversion_cast %0 : tensor<2xui32> to tensor<2xi32>
          %2 = tosa.clz %1 : (tensor<2xi32>) -> tensor<2xi32>
          return %2 : tensor<2xi32>
        }
