format: 1
# These rules need arrays to run a graph on, so their examples are in tests/checks/test_execution.py and
# tests/fixes/test_evidence.py.
rules:
  - id: run/unpredictable
    summary: >
      Every REQUIRE holds when the graph runs on --inputs, and in every operator that constants alone decide. One that
      has a rule of its own, such as add/overflow, is reported under that.
    clause: the REQUIREs of the operator's pseudocode
    breach: unsupported
    message: "{what}, so the result is unpredictable"
    help: TOSA promises nothing here, and two devices may differ. Keep the operator's inputs within its range.
  - id: run/not-finite
    summary: >
      No operator turns finite inputs into a NaN or an infinity that reaches an output. One that is absorbed on the way,
      as a mask is by a softmax, or that the expected output has too, does not count.
    clause: the run on --inputs
    breach: unsupported
    message: "{op} gives {number} at {index} from {source}, and {output} is not finite as a result"
    help: >
      If it overflows, compute this part in a wider type. Otherwise keep its inputs within its domain, as by adding a
      small number to a divisor.
  - id: run/output-differs
    summary: Every output that --inputs has an array for comes out as that array, within --rtol and --atol.
    clause: the run on --inputs
    breach: unsupported
    message: "{output} is not as expected: {difference}"
    help: If that is close enough for this model, raise --rtol or --atol.
  - id: run/stopped
    summary: >
      A graph that is given --inputs runs to its end. It cannot if a weight is not in the file, an operator is malformed
      or has no defined meaning, or the run passes its limits.
    clause: the run on --inputs
    breach: unsupported
    message: "the run stopped: {reason}"
    help: Mend the graph's other errors first, or check it without --inputs.
  - id: run/skipped
    severity: warning
    summary: Every public function of every graph in the file has arrays to run on. One that has none gets no unsafe fix.
    clause: the run on --inputs
    breach: unsupported
    message: "the function {function} was not run: {reason}"
    help: Give it arrays of its own, with names such as `{prefix}in0`.
  - id: run/stops-at-cpu
    breach: unsupported
    severity: warning
    summary: In an ExecuTorch program that is given --inputs, a partition gives each output. The CPU's operators are not run.
    clause: the run on --inputs
    message: "the partition was run, but the program's output {index} comes from {giver}, so it was not computed or compared"
    help: To compare what the partition itself gives, name its arrays after it, as in `forward/partition[0]/out0`.
  - id: run/graphs-differ
    breach: unsupported
    summary: Under --compare, the graph takes the same inputs as the other file's, and gives the same outputs within the tolerance.
    clause: the runs of both graphs
    message: "{reason}"
    help: The graph should equal {file}. If the difference is intended, replace that file, or raise --rtol or --atol.
  - id: run/no-scale
    breach: unsupported
    summary: An integer output that is compared with floats has a scale, unless the two are equal.
    clause: the runs of both graphs
    message: "{what}, and no scale is recorded that says what the integers mean"
    help: Compare integers with integers, or use a file that keeps its scales, such as the .tflite or quantised MLIR.
  - id: run/fix-refused
    summary: >
      With --inputs, fixes are written only if the graph runs before and after them, gives the same outputs within
      --rtol and --atol, and breaks no new REQUIRE. This rule cannot be ignored.
    clause: the runs on --inputs, before and after the fixes
    breach: unsupported
    message: "the fixes are refused: {reason}"
    help: Nothing was written. {advice}
