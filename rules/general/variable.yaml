format: 1
rules:
  - id: variable/undeclared
    summary: A variable that is read or written is declared.
    clause: "VARIABLE_READ, VARIABLE_WRITE: REQUIRE"
    breach: invalid
    message: no VARIABLE declares `{name}`, so the result is unpredictable
    help: Declare it, or correct the name.
    fails: {op: VARIABLE, replace: [variable_read @state, variable_read @other]}
  - id: variable/declared-twice
    summary: A variable is declared once.
    clause: "VARIABLE: REQUIRE"
    breach: invalid
    message: "`{name}` is declared a second time, so the result is unpredictable"
    help: Give each variable its own name.
    fails: {op: VARIABLE, replace: [func.func, "tosa.variable @state : tensor<4xf32>\nfunc.func"]}
  - id: variable/unranked
    summary: A variable is declared with a shape.
    clause: VARIABLE
    breach: invalid
    message: the variable `{name}` has no rank
    help: Declare it with the sizes that it will hold.
    fails: {op: VARIABLE, replace: [func.func, "tosa.variable @other : tensor<*xf32>\nfunc.func"]}
  - id: variable/declared-late
    summary: A variable is declared before the operators that read or write it.
    clause: "VARIABLE_READ, VARIABLE_WRITE: REQUIRE"
    breach: invalid
    message: "`{name}` is used before the VARIABLE that declares it, so the result is unpredictable"
    help: Move the declaration out of the function, to the top of the module.
    passes: |
      // flags: --extension variable
      func.func @main() -> tensor<4xf32> {
        tosa.variable @state = dense<0.0> : tensor<4xf32>
        %y = tosa.variable_read @state : tensor<4xf32>
        return %y : tensor<4xf32>
      }
    fails: ["  tosa.variable @", "  %x = tosa.variable_read @state : tensor<4xf32>\n  tosa.variable @"]
  - id: variable/type
    summary: A variable is read and written with its own type and shape.
    clause: "VARIABLE_READ, VARIABLE_WRITE: REQUIRE"
    breach: invalid
    message: "`{name}` is declared as {declared} and used as {actual}, so the result is unpredictable"
    help: Reshape or cast on the way in and out.
    fails: {op: VARIABLE, replace: ["0.0> : tensor<4xf32>", "0.0> : tensor<2x2xf32>"]}
  - id: variable/never-written
    summary: A variable that is read has an initial value, or is written first.
    clause: "VARIABLE_READ: REQUIRE"
    breach: invalid
    message: "`{name}` has no initial value and is never written before this read, so the result is unpredictable"
    help: Give it an initial value.
    passes: |
      // flags: --extension variable
      tosa.variable @state = dense<0.0> : tensor<4xf32>
      func.func @main() -> tensor<4xf32> {
        %y = tosa.variable_read @state : tensor<4xf32>
        return %y : tensor<4xf32>
      }
    fails: [" = dense<0.0>", ""]
