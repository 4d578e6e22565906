"""A check's further examples, in a file beside its rule."""

from pathlib import Path

import pytest

RULE = """format: 1
op: MAX_POOL2D
checks:
  - id: npu/kernel
    require: kernel[0] <= 2
    message: the kernel is too tall
    passes: {kernel: [2, 2]}
    fails: {kernel: [4, 2], output: 1x3x4x3x_}
    more_examples: examples/pool.yaml
"""
TALL = "{kernel: [6, 2], output: 1x2x4x3x_}"


@pytest.fixture
def store(folder):
    def store(examples):
        Path("npu/examples").mkdir(parents=True)
        Path("npu/pool.yaml").write_text(RULE)
        if examples:
            Path("npu/examples/pool.yaml").write_text(f"format: 1\nexamples: {examples}\n")

    return store


@pytest.mark.parametrize(
    ("examples", "code", "printed"),
    [
        (f"{{npu/kernel: {{fails: [{TALL}]}}}}", 0, "npu/kernel: 3 examples"),
        (f"{{npu/kernel: {{passes: [{TALL}]}}}}", 1, "the passing example breaks it"),
        (f"{{npu/kernel: {{fail: [{TALL}]}}}}", 1, "unknown key `fail`"),
        (f"{{npu/other: {{fails: [{TALL}]}}}}", 1, "examples/pool.yaml has no examples for `npu/kernel`"),
        (None, 1, "No such file"),
    ],
)
def test_they_are_tested_with_the_others(cli, store, examples, code, printed):
    store(examples)
    result = cli("--test-rules", "npu")
    assert (result.code, printed in result.out) == (code, True), result


def test_explaining_a_rule_does_not_need_them(cli, store):
    store(None)
    assert cli("--rules", "npu", "--explain", "npu/kernel").code == 0


def test_a_file_that_amends_the_examples_drops_them(cli, store):
    store(f"{{npu/kernel: {{fails: [{TALL}]}}}}")
    amended = "{amends: npu/kernel, require: 'kernel[0] <= 6', fails: {kernel: [8, 2], output: 1x1x4x3x_}}"
    Path("taller.yaml").write_text(f"format: 1\nop: MAX_POOL2D\nchecks: [{amended}]\n")
    result = cli("--rules", "npu", "--test-rules", "taller.yaml")
    assert (result.code, "npu/kernel: 2 examples" in result.out) == (0, True), result
