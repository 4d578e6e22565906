"""The Ethos-U profiles. Each verdict here is also that of Vela 5.2.0; the rules' own examples run elsewhere."""

import subprocess
import sys

import pytest

from tests.support import rules_broken, verify
from tools.vela_probes import Probe, probes

U55, U65, U85 = (f"--profile ethos-u{number}" for number in (55, 65, 85))


def convolution(p, image, weight=None, stride=1, pad=0):
    """By a kernel of 3 by 3."""
    out_t = "i48" if image.element == "i16" else "i32"
    size = (image.shape[1] + 2 * pad - 3) // stride + 1
    weight = weight or p.constant("i8", [2, 3, 3, image.shape[3]], 1)
    inputs = [image, weight, p.constant(out_t, [2]), p.constant(image.element, [1]), p.constant("i8", [1])]
    window = {"stride": [stride] * 2, "pad": [pad] * 4, "dilation": [1, 1]}
    return p.add("CONV2D", inputs, out_t, [1, size, size, 2], acc_type=f"INT{out_t[1:]}", **window)


def rescale(p, x):
    scale = [p.constant("i16", [1], 12345), p.constant("i8", [1], 20)]
    inputs = [x, *scale, p.constant(x.element, [1]), p.constant("i16", [1])]
    return p.add("RESCALE", inputs, "i16", x.shape, rounding_mode="SINGLE_ROUND")


def wide(p):
    return convolution(p, p.input("i16", [1, 5, 5, 3]))


def wide_rescaled(p):
    return rescale(p, wide(p))


def strided(p):
    return convolution(p, p.input("i8", [1, 11, 11, 3]), stride=4)


def strided_with_padding(p):
    return convolution(p, p.input("i8", [1, 9, 9, 3]), stride=4, pad=1)


def strided_after_pad(p, value=1):
    inputs = [p.input("i8", [1, 9, 9, 3]), p.shape(0, 0, 1, 1, 1, 1, 0, 0), p.constant("i8", [1], value)]
    return convolution(p, p.add("PAD", inputs, "i8", [1, 11, 11, 3]), stride=4)


def strided_after_pad_of_zeros(p):
    return strided_after_pad(p, 0)


def reshaped_weights(p, source=None):
    flat = source or p.constant("i8", [54], 1)
    weight = p.add("RESHAPE", [flat, p.shape(2, 3, 3, 3)], "i8", [2, 3, 3, 3])
    return convolution(p, p.input("i8", [1, 5, 5, 3]), weight)


def reshaped_input_as_weights(p):
    return reshaped_weights(p, p.input("i8", [54]))


def reshaped_negation_as_weights(p):
    inputs = [p.constant("i8", [54], 1), p.constant("i8", [1]), p.constant("i8", [1])]
    return reshaped_weights(p, p.add("NEGATE", inputs, "i8", [54]))


def reshaped_transposition_as_weights(p):
    return reshaped_weights(p, p.add("TRANSPOSE", [p.constant("i8", [6, 9], 1)], "i8", [9, 6], perms=[1, 0]))


def transposed_weights(p, channels=4):
    weight = p.add(
        "TRANSPOSE", [p.constant("i8", [2, channels, 3, 3], 1)], "i8", [2, 3, 3, channels], perms=[0, 2, 3, 1]
    )
    return convolution(p, p.input("i8", [1, 5, 5, channels]), weight)


def weights_transposed_in_place(p):
    return transposed_weights(p, channels=1)


def bilinear(p):
    inputs = [p.input("i8", [1, 4, 4, 3]), p.shape(2, 1, 2, 1), p.shape(0, 0), p.shape(0, 0)]
    return p.add("RESIZE", inputs, "i32", [1, 7, 7, 3], mode="BILINEAR")


def pool(p):
    window = {"kernel": [4, 4], "stride": [4, 4], "pad": [1, 1, 1, 1], "nan_mode": "PROPAGATE"}
    return p.add("MAX_POOL2D", [p.input("i8", [1, 6, 6, 3])], "i8", [1, 2, 2, 3], **window)


def pixel_shuffle(p, height=128, width=129):
    x = p.input("i8", [1, height, width, 3, 2, 2])
    return p.add("TRANSPOSE", [x], "i8", [1, 3, height, 2, width, 2], perms=[0, 3, 1, 4, 2, 5])


def small_pixel_shuffle(p):
    return pixel_shuffle(p, 64, 64)


def pixel_unshuffle(p):
    x = p.input("i8", [1, 3, 270, 2, 320, 2])
    return p.add("TRANSPOSE", [x], "i8", [1, 3, 2, 2, 270, 320], perms=[0, 1, 3, 5, 2, 4])


def gather(p):
    return p.add("GATHER", [p.input("i8", [1, 4, 3]), p.input("i32", [1, 2])], "i8", [1, 2, 3])


def cast_to_bool(p):
    return p.add("CAST", [p.input("i8", [4])], "bool", [4])


def narrowing_cast(p):
    return p.add("CAST", [p.input("i32", [4])], "i8", [4])


def table_of_i16(p):
    return p.add("TABLE", [p.input("i16", [4]), p.constant("i16", [513], 1)], "i32", [4])


def reverse_of_i32(p):
    return p.add("REVERSE", [p.input("i32", [2, 3])], "i32", [2, 3], axis=0)


def shift_without_rounding(p):
    return p.add("ARITHMETIC_RIGHT_SHIFT", [p.input("i32", [4]), p.input("i32", [4])], "i32", [4], round=False)


def graph_of(build):
    probe = Probe("")
    return probe.file(build(probe))


ONLY_ON_U85 = [
    (wide, "ethos-u55/wide-accumulator"),
    (strided_with_padding, "ethos-u55/convolution-stride"),
    (strided_after_pad_of_zeros, "ethos-u55/convolution-stride"),
    (reshaped_input_as_weights, "ethos-u/constant-weights"),
    (reshaped_negation_as_weights, "ethos-u/constant-weights"),
    (reshaped_transposition_as_weights, "ethos-u/constant-weights"),
    (transposed_weights, "ethos-u/constant-weights"),
    (bilinear, "ethos-u55/resize-mode"),
    (pool, "ethos-u55/pool-stride"),
    (pixel_shuffle, "ethos-u55/transpose-steps"),
    (pixel_unshuffle, "ethos-u55/transpose-steps"),
    (gather, "target/forbidden-operator"),
    (cast_to_bool, "target/forbidden-type"),
]
ON_EVERY_DEVICE = [wide_rescaled, reshaped_weights, weights_transposed_in_place, small_pixel_shuffle]
BEYOND_THE_REPORT = [strided, strided_after_pad, narrowing_cast, table_of_i16, reverse_of_i32, shift_without_rounding]


@pytest.mark.parametrize(("build", "rule"), ONLY_ON_U85)
def test_the_smaller_devices_refuse_what_only_the_u85_runs(build, rule):
    graph = graph_of(build)
    assert set(rules_broken(graph, U55)) == set(rules_broken(graph, U65)) == {rule}
    assert rules_broken(graph, U85) == []


@pytest.mark.parametrize("build", ON_EVERY_DEVICE + BEYOND_THE_REPORT)
@pytest.mark.parametrize("device", [U55, U65, U85])
def test_what_vela_compiles_passes_with_every_check_decided(build, device):
    report = verify(graph_of(build), device)
    assert (report.diagnostics, report.undecided_rules) == ((), ())


@pytest.mark.parametrize("device", [U55, U65, U85])
def test_floats_are_refused_under_tosa_1_0(device):
    probe = Probe("")
    report = verify(probe.file(probe.add("ABS", [probe.input("f32", [4])], "f32", [4])), device)
    assert (report.status, report.spec) == ("fail", "1.0")


def test_executorchs_string_selects_the_u55():
    assert rules_broken(graph_of(gather), "--profile TOSA-1.0+INT+int16") == []
    assert rules_broken(graph_of(gather), "--profile TOSA-1.0+INT+int16+u55") == ["target/forbidden-operator"]
    assert rules_broken(graph_of(wide), "--profile TOSA-1.0+INT+int16+u55") == ["ethos-u55/wide-accumulator"]
    assert rules_broken(graph_of(wide_rescaled), "--profile TOSA-1.0+INT+int16+u55") == []


def test_a_users_profile_can_drop_a_devices_check(tmp_path):
    profile = tmp_path / "newer.yaml"
    profile.write_text("format: 1\nextends: ethos-u55\nrules:\n  - {op: CONV2D, drop: ethos-u55/wide-accumulator}\n")
    assert rules_broken(graph_of(wide), f"--profile '{profile}'") == []


@pytest.mark.parametrize(
    ("entry", "build", "rules"),
    [
        ("{op: CONV2D, let: {is_conv2d: false}}", strided, ["ethos-u55/convolution-stride"]),
        ("{op: CONV2D, let: {encodes_weights: false}}", transposed_weights, []),
        (
            "{op: CONV2D, checks: [{amends: ethos-u55/convolution-stride, when: not is_padded}]}",
            strided_with_padding,
            [],
        ),
        ("{op: MAX_POOL2D, checks: [{amends: ethos-u55/pool-stride, require: step <= extent + before}]}", pool, []),
    ],
)
def test_a_users_profile_can_use_and_change_a_devices_names(entry, build, rules, tmp_path):
    profile = tmp_path / "newer.yaml"
    profile.write_text(f"format: 1\nextends: ethos-u55\nrules:\n  - {entry}\n")
    assert rules_broken(graph_of(build), f"--profile '{profile}'") == rules != rules_broken(graph_of(build), U55)


def test_generated_graphs_leave_no_device_check_undecided():
    reports = [verify(graph, U55) for _, graph in probes(count=40, seed=0)]
    assert {report.status for report in reports} == {"pass", "fail"}
    assert [rule for report in reports for rule, _ in report.undecided_rules if rule.startswith("ethos")] == []


def test_a_graph_loads_the_rules_of_its_own_operators_only(tmp_path):
    (tmp_path / "cast.tosa").write_bytes(graph_of(narrowing_cast))
    script = """if True:
        import os, sys
        from tosa_verify.rulebook.profiles import TargetResolver, TargetOptions
        from tosa_verify import pipeline
        opened = []
        sys.addaudithook(lambda event, arguments: event == "open" and opened.append(str(arguments[0])))
        pipeline.verify(pipeline.Job("graph", sys.argv[1], TargetResolver(TargetOptions(("ethos-u55",)))))
        print(*(os.path.basename(path) for path in opened if os.path.dirname(path).endswith(("operators", "u55"))))
    """
    run = subprocess.run([sys.executable, "-c", script, tmp_path / "cast.tosa"], capture_output=True, text=True)
    assert run.stdout.split() == ["cast.yaml", "cast.yaml"], run.stderr
