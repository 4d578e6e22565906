format: 1
rules:
  - id: file/newer-version
    severity: warning
    summary: The file declares no later version than the one that it is checked against.
    clause: the file's version
    message: the file declares TOSA {declared}, and is checked against {checked}
    help: A reader for {checked} may refuse the file for its stamp alone. tosa-translate stamps every graph anew.
    passes: |
      // flags: --spec 1.0
      module attributes {tosa.fbs_version = "1.0.2"} {
        func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
          return %x : tensor<4xf32>
        }
      }
    fails: [1.0.2, 1.1.0]
  - id: file/unreadable
    summary: The file holds a graph in a format that can be read, for a version that the profile has. Exit code 2.
    clause: the file's format
    message: "{reason}"
    passes: |
      func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
        return %x : tensor<4xf32>
      }
    fails: ["-> tensor<4xf32> {", "-> tensor<4xf32 {"]
