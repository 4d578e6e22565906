"""From options to a target."""

import pytest

from tests.graphs import chain, put
from tests.support import selection, verify
from tosa_verify.errors import UsageError


def target(flags):
    chosen = selection(flags)
    return chosen.target(chosen.version or "1.0")


@pytest.mark.parametrize(
    ("flags", "features"),
    [
        ("", "PRO-INT PRO-FP"),
        ("--profile mi", "PRO-INT PRO-FP"),
        ("--profile BI", "PRO-INT"),
        ("--profile pro_fp", "PRO-FP"),
        ("--profile pro_int --profile pro-fp", "PRO-INT PRO-FP"),
        ("--profile base --extension EXT-Int16 --extension INT4", "PRO-INT EXT-INT16 EXT-INT4"),
        ("--profile TOSA-1.0+INT+int16+int4+cf", "PRO-INT EXT-INT16 EXT-INT4 EXT-CONTROLFLOW"),
        ("--profile TOSA-1.0.0+FP+bf16+8k", "PRO-FP EXT-BF16"),
        ("--profile TOSA-1.1+FP+INT+shape", "PRO-INT PRO-FP EXT-SHAPE"),
        ("--profile pro-fp --extension int16", "PRO-FP"),
        ("--profile base --extension int64", "PRO-INT"),
    ],
)
def test_features(flags, features):
    assert target(flags).features == set(features.split())


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("", "TOSA 1.0, main, level 8K"),
        ("--profile dialect", "TOSA 1.0, dialect, level none"),
        ("--profile base --extension EXT-INT16 --level NONE --spec 1.1", "TOSA 1.1, base+int16, level none"),
        ("--profile TOSA-1.1+FP+cf+mxfp+random", "TOSA 1.1, pro-fp+controlflow+mxfp, level 8K"),
        ("--profile TOSA-0.80+BI", "TOSA 0.80, base, level 8K"),
    ],
)
def test_a_target_names_itself(flags, words):
    assert str(target(flags)) == words


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--profile mian", "did you mean main?"),
        ("--profile zzz", "the profiles are base, dialect"),
        ("--extension contrlflow", "did you mean controlflow?"),
        ("--profile TOSA-1.0+INT+itn16", "did you mean int16?"),
        ("--profile TOSA-1.0", "add +INT or +FP"),
        ("--level 4k", "the levels are 8k and none"),
        ("--spec 2", "the versions are 0.80, 1.0, 1.1"),
        ("--profile missing.yaml", "missing.yaml: No such file"),
    ],
)
def test_a_wrong_name_is_refused_before_any_file_is_read(flags, complaint):
    with pytest.raises(UsageError) as refusal:
        selection(flags)
    assert complaint in str(refusal.value)


def stamped(version):
    return f"""module attributes {{tosa.fbs_version = "{version}"}} {{
      func.func @main(%x: tensor<4xi16>) -> tensor<4xi16> {{
        %y = tosa.clamp %x {{min_val = 0 : i16, max_val = 6 : i16}} : (tensor<4xi16>) -> tensor<4xi16>
        return %y : tensor<4xi16>
      }}
    }}"""


@pytest.mark.parametrize(
    ("declared", "flags", "spec", "warns"),
    [
        ("1.0.2d", "", "1.0", False),
        ("1.1.0", "", "1.1", False),
        ("1.1.0", "--spec 1.0", "1.0", True),
        ("1.1.0", "--profile TOSA-1.0+INT", "1.0", True),
        ("1.0.0", "--spec 1.1", "1.1", False),
    ],
)
def test_the_version_is_the_flags_else_the_files(declared, flags, spec, warns):
    report = verify(stamped(declared), f"{flags} --extension int16")
    assert (report.status, report.spec) == ("pass", spec)
    assert [diagnostic.rule for diagnostic in report.diagnostics] == ["file/newer-version"] * warns


@pytest.mark.parametrize(("flags", "spec"), [("", "1.1"), ("--profile vgf", "1.0"), ("--profile dialect", "1.1")])
def test_an_unknown_version_is_an_error(flags, spec):
    report = verify(stamped("1.7.0"), f"{flags} --extension int16")
    assert (report.status, report.spec, report.diagnostics[0].rule) == ("fail", spec, "file/unknown-version")


def test_an_extension_without_its_profile_asks_for_the_profile():
    (diagnostic,) = verify(stamped("1.0.0"), "--profile pro-fp --extension int16").diagnostics
    assert (diagnostic.rule, diagnostic.message) == ("type/needs-profile", "CLAMP on i16 needs PRO-INT")


@pytest.mark.parametrize(
    ("flags", "devices"),
    [
        ("--profile main", ()),
        ("--profile Ethos_U55_128", ("ethos-u55-128",)),
        ("--profile TOSA-1.0+INT+u55", ("ethos-u55",)),
        ("--profile ethos-u65-512", ("ethos-u65-512",)),
        ("--profile ethos-u85-2048 --profile ethos-u55", ("ethos-u85-2048", "ethos-u55")),
    ],
)
def test_a_target_knows_its_devices(flags, devices):
    assert target(flags).devices == devices


U55 = {"PRO-INT", "EXT-INT16", "EXT-INT4", "EXT-DOUBLEROUND", "EXT-VARIABLE"}


@pytest.mark.parametrize(
    "flags",
    [
        "--profile TOSA-1.0+INT+FP+u55",
        "--profile TOSA-1.1+INT+FP+int64+mxfp+cf+u55",
        "--profile ethos-u55 --profile main",
        "--profile pro-fp --profile ethos-u65 --extension bf16 --extension plus-f64",
        "--profile ethos-u55 --profile ethos-u85",
    ],
)
def test_no_option_gives_a_device_what_it_lacks(flags):
    assert target(flags).features == U55
    assert {"PRO-FP", "EXT-BF16", "EXT-CONTROLFLOW", "PLUS-F64"} <= target(flags).unavailable


@pytest.mark.parametrize(
    ("flags", "level"),
    [
        ("--profile ethos-u55 --profile dialect", "8K"),
        ("--profile base --profile dialect --profile ethos-u65", "8K"),
        ("--profile ethos-u55 --level none", "8K"),
        ("--profile TOSA-1.0+INT+u55+none", "8K"),
        ("--profile vgf --level none", "8K"),
        ("--profile base --profile dialect", "none"),
    ],
)
def test_no_option_lifts_a_device_s_level(flags, level):
    assert target(flags).level == level


@pytest.mark.parametrize(
    "flags", ["--profile ethos-u55 --spec 0.80", "--profile vgf --spec 1.1", "--profile TOSA-1.1+INT+u55"]
)
def test_no_option_changes_a_device_s_version(flags):
    assert selection(flags).version == "1.0"


@pytest.mark.parametrize(
    ("keys", "flags", "words"),
    [
        ("extends: ethos-u55\nlevel: none\nspec: '1.1'", "", "TOSA 1.1, own, level none"),
        ("extends: ethos-u55\nlevel: none", "--level 8k", "TOSA 1.0, own, level 8K"),
        ("extends: ethos-u55\nlevel: none", "--profile ethos-u85", "TOSA 1.0, own+ethos-u85, level 8K"),
        ("level: none\nspec: '1.1'", "--profile ethos-u85", "TOSA 1.0, own+ethos-u85, level 8K"),
        ("device: own\nprofiles: [PRO-INT]", "--level none --spec 1.1", "TOSA 1.1, own, level none"),
    ],
)
def test_a_device_s_own_profile_decides_its_level_and_version(keys, flags, words, tmp_path):
    (tmp_path / "own.yaml").write_text(f"format: 1\n{keys}\n")
    assert str(target(f"--profile '{tmp_path / 'own.yaml'}' {flags}")) == words


def test_devices_of_two_versions_are_refused(tmp_path):
    (tmp_path / "own.yaml").write_text("format: 1\ndevice: own\nspec: '1.1'\n")
    with pytest.raises(UsageError, match=r"the devices are for TOSA 1\.0 and 1\.1"):
        selection(f"--profile '{tmp_path / 'own.yaml'}' --profile vgf --spec 1.0")


def test_a_configuration_does_not_lift_a_device(cli):
    put("tosa-verify.toml", 'level = "none"\nspec = "1.1"')
    result = cli("--profile", "ethos-u55", put("a.mlir", chain("abs", "tensor<1x1x1x1x1x2x2xi32>")))
    assert (result.code, "(TOSA 1.0, ethos-u55, level 8K)" in result.out) == (1, True)


def test_a_devices_optional_extensions_can_be_added():
    assert "EXT-INEXACTROUND" not in target("--profile ethos-u55").unavailable
    assert target("--profile ethos-u55 --extension inexactround").features == U55 | {"EXT-INEXACTROUND"}


def test_a_target_s_name_leaves_out_what_its_device_cannot_have():
    assert target("--profile ethos-u55 --extension fft --extension inexactround").name == "ethos-u55+inexactround"


def test_only_a_device_has_unavailable_features():
    assert target("--profile base").unavailable == set()


@pytest.mark.parametrize(
    ("keys", "flags", "added"),
    [
        ("extends: ethos-u55\nprofiles: [PRO-FP]", "", {"PRO-FP"}),
        ("extends: [ethos-u55, main]", "--extension bf16", {"PRO-FP"}),
        ("extends: ethos-u55\nextensions: [controlflow]", "--profile ethos-u55", {"EXT-CONTROLFLOW"}),
        ("extends: ethos-u55\nextensions: [controlflow]", "--profile ethos-u65", set()),
        ("extends: [ethos-u55, ethos-u85]", "", set()),
        ("extends: main", "--profile ethos-u55", set()),
    ],
)
def test_only_a_profile_that_extends_a_device_adds_to_it(keys, flags, added, tmp_path):
    (tmp_path / "own.yaml").write_text(f"format: 1\n{keys}\n")
    assert target(f"--profile '{tmp_path / 'own.yaml'}' {flags}").features == U55 | added


@pytest.mark.parametrize(
    ("text", "version"),
    [("1", "1.0"), ("1.00", "1.0"), ("1.00.0", "1.0"), ("1.0.9", "1.0"), ("01.01.0", "1.1"), ("1.1.draft", "1.1")],
)
def test_a_target_strings_version_is_its_first_two_numbers(text, version):
    assert selection(f"--profile TOSA-{text}+INT").version == version


def test_every_word_of_executorchs_strings_is_taken():
    words = "int16+int4+var+cf+shape+int64+bf16+fp8e4m3+fp8e5m2+fft+random+mxfp+blockscale_ue5m3+8k"
    everything = target(f"--profile TOSA-1.1+FP+INT+{words}")
    left_out = set(everything.spec.extensions) - everything.features
    assert left_out == {"EXT-DYNAMIC", "EXT-DOUBLEROUND", "EXT-INEXACTROUND", "EXT-ARGMIN"}
    assert target("--profile TOSA-1.1+FP+random+blockscale_ue5m3").features == {"PRO-FP"}


@pytest.mark.parametrize(
    ("rule_file", "complaint"),
    [
        (None, "own.yaml:3: there is no file or folder"),
        ("op: ADD", "rule.yaml:2: a file with `op` is listed by its path alone"),
        ("checks: [{id: own/x, require: nonsense, message: m}]", "rule.yaml:2"),
        ("checks: [{id: type/f64, require: true, message: m}]", "is taken by the built-in rules"),
    ],
)
def test_a_mistake_in_a_users_deferred_file_shows_at_once(rule_file, complaint, tmp_path):
    (tmp_path / "own.yaml").write_text("format: 1\nrules:\n  - {op: ABS, file: rule.yaml}\n")
    if rule_file:
        (tmp_path / "rule.yaml").write_text(f"format: 1\n{rule_file}\n")
    with pytest.raises(UsageError) as refusal:
        selection(f"--profile '{tmp_path / 'own.yaml'}'")
    assert complaint in str(refusal.value)


@pytest.mark.parametrize("profile", ["ethos-u55", "ethos-u65", "ethos-u85", "vgf"])
@pytest.mark.parametrize("version", ["0.80", "1.1"])
def test_a_device_s_rules_compile_under_a_version_that_is_not_its_own(profile, version):
    rules = selection(f"--profile {profile} --spec {version}").target(version).operator_rules()
    assert "RESCALE" in [rule.name for rule in rules]
