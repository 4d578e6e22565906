"""What release 0.1.0 promised to its users, tested through the command, the public API and users' files alone.

Every expectation here holds for that release. Later ones may add flags, keys, fields, rules and findings.
"""

import inspect
import json
import shlex
import shutil
from pathlib import Path

import pytest

import tosa_verify

STORED = Path(__file__).parent / "data" / "format-1"
SURFACE = json.loads((STORED / "recorded" / "surface.json").read_text("utf-8"))
LATER = json.loads((STORED / "recorded" / "159a090.json").read_text("utf-8"))


@pytest.fixture
def run(cli, folder, monkeypatch):
    """Runs a command line in a copy of the stored project."""
    shutil.copytree(STORED, folder / "stored", ignore=shutil.ignore_patterns("recorded"))
    monkeypatch.chdir(folder / "stored" / "project")
    return lambda line, **keywords: cli(*shlex.split(line), **keywords)


@pytest.mark.parametrize(
    ("line", "code", "printed"),
    [
        ("graph.json", 0, "passes"),
        ("graph.json f64.mlir", 1, "type/f64"),
        ("f64.mlir missing.mlir graph.json", 2, "graph.json: passes"),
        ("--no-such-flag graph.json", 2, ""),
        ("-- graph.json", 0, "passes"),
        ("--profile base graph.json", 1, "base"),
        ("--profile pro-int --profile pro-fp graph.json", 0, "passes"),
        ("--profile TOSA-1.0+INT+int16 model.mlir", 0, "passes"),
        ("--profile ../my-npu.yaml model.mlir", 1, "my-npu/square-kernel"),
        ("--rules ../pooling.yaml --extension int16 model.mlir", 1, "my-npu/square-kernel"),
        ("--extension bf16 rank7.mlir", 1, "level/max-rank"),
        ("--extension EXT-BF16,int4 --level none rank7.mlir", 0, "passes"),
        ("--level none rank7.mlir", 1, "bf16"),
        ("--spec 0.80 --profile dialect dynamic.mlir", 0, "TOSA 0.80"),
        ("--spec 1.1 graph.json", 0, "TOSA 1.1"),
        ("--requirements graph.json", 0, "--spec 1.0 --profile pro-fp --level 8k"),
        ("--requirements failing.json", 1, "max_pool2d/window-fits"),
        ("--select level,graph f64.mlir", 0, "passes"),
        ("--ignore type/f64 f64.mlir", 0, "passes"),
        ("--profile dialect dynamic.mlir", 0, "undecided"),
        ("--profile dialect --strict dynamic.mlir", 1, "undecided"),
        ("--profile dialect --show-undecided dynamic.mlir", 0, "add/"),
        ("--baseline accepted.json failing.json", 0, "in the baseline"),
        ("--config team.toml --no-baseline failing.json", 1, "max_pool2d/window-fits"),
        ("--exit-zero f64.mlir", 0, "type/f64"),
        ("--exit-zero missing.mlir", 2, "missing.mlir"),
        ("--diff f64.mlir", 1, "+++ f64.mlir"),
        ("--format text f64.mlir", 1, "--> f64.mlir:2:9"),
        ("--format concise f64.mlir", 1, "f64.mlir:2:9: error[type/f64]"),
        ("--format github f64.mlir", 1, "::error file=f64.mlir,line=2"),
        ("--format junit f64.mlir", 1, "<testsuites"),
        ("--format markdown f64.mlir", 1, "type/f64"),
        ("--show-all --format concise f64.mlir", 1, "f64.mlir:3:"),
        ("--color always f64.mlir", 1, "\x1b["),
        ("--color never f64.mlir", 1, "error[type/f64]:"),
        ("--color auto f64.mlir", 1, "error[type/f64]:"),
        ("--exclude '*.mlir' --exclude failing.json .", 0, "graph.json: passes"),
        ("--exclude f64.mlir f64.mlir", 1, "type/f64"),
        ("--exclude f64.mlir --force-exclude f64.mlir graph.json", 0, "passes"),
        ("--jobs 1 graph.json", 0, "passes"),
        ("-j 1 graph.json", 0, "passes"),
        ("--explain type/f64", 0, "type/f64"),
        ("--list-rules", 0, "conv2d/bias-length"),
        ("--list-profiles", 0, "ethos-u55"),
        ("--version", 0, f"tosa-verify {tosa_verify.__version__}"),
        ("-V", 0, f"tosa-verify {tosa_verify.__version__}"),
        ("--help", 0, "usage: tosa-verify"),
        ("-h", 0, "usage: tosa-verify"),
    ],
)
def test_flags_keep_their_meaning_and_exit_code(run, line, code, printed):
    result = run(line)
    assert result.code == code, result
    assert printed in result.out


@pytest.mark.parametrize("flag", ["-q", "--quiet"])
def test_quiet_prints_nothing_of_a_file_that_passes(run, flag):
    assert run(f"{flag} graph.json") == (0, "", "")


@pytest.mark.parametrize("flag", ["-o", "--output-file"])
def test_a_report_goes_to_its_file_and_replaces_an_earlier_one(run, flag):
    for graph, code in (("graph.json", 0), ("f64.mlir", 1)):
        assert run(f"--format json {flag} report.json {graph}").code == code
        assert json.loads(Path("report.json").read_text())["files"][0]["path"] == graph


def test_the_fix_flags_write_where_they_did(run):
    original = Path("f64.mlir").read_text()
    assert run("--fix-output out.mlir f64.mlir").code == 0
    assert Path("f64.mlir").read_text() == original
    fixed = Path("out.mlir").read_text()
    assert "f64" not in fixed
    assert run("--fix-output - f64.mlir")[:2] == (0, fixed)
    piped = run("--fix --stdin-filename named.mlir -", stdin=original)
    assert (piped.code, piped.out, "named.mlir" in piped.err) == (0, fixed, True)
    assert run("--fix f64.mlir").code == 0
    assert Path("f64.mlir").read_text() == fixed
    assert run("--fix wide.mlir").code == 1
    assert run("--fix --unsafe-fixes wide.mlir").code == 0


def test_a_stored_configuration_and_baseline_give_the_same_verdicts(run):
    shutil.copy("team.toml", "tosa-verify.toml")
    files = {file["path"]: file for file in json.loads(run("--format json .").out)["files"]}
    found = {path: {(d["rule"], d["severity"]) for d in file["diagnostics"]} for path, file in files.items()}
    assert "graph.json" not in files
    assert [files[path]["status"] for path in ("failing.json", "f64.mlir", "rank7.mlir")] == ["pass"] * 3
    assert ("type/f64", "warning") in found["f64.mlir"]
    assert ("my-npu/square-kernel", "error") in found["model.mlir"]
    assert run("--isolated f64.mlir").code == 1
    assert run("--isolated --write-baseline new.json failing.json").code == 0
    assert run("--isolated --baseline new.json failing.json").code == 0


@pytest.mark.parametrize("line", LATER["reports"])
def test_the_files_of_159a090_give_the_reports_that_they_did(run, monkeypatch, line):
    monkeypatch.chdir("../159a090")
    result = run(f"--format json --jobs 1 {line}")
    assert result.out, result.err
    files = {file["path"]: file for file in json.loads(result.out)["files"]}
    assert files.keys() == LATER["reports"][line].keys()
    for path, recorded in LATER["reports"][line].items():
        found = [f"{each['severity']} {each['rule']}: {each['message']}" for each in files[path]["diagnostics"]]
        lost = [old for old in recorded["finds"] if not any(new.startswith(old) for new in found)]
        assert (files[path]["status"], files[path]["baselined"], lost) == (
            recorded["status"],
            recorded["baselined"],
            [],
        ), path


@pytest.mark.parametrize("line", LATER["rule_tests"])
def test_the_rule_files_of_159a090_still_pass_their_examples(run, monkeypatch, line):
    monkeypatch.chdir("../159a090")
    assert run(line).out.splitlines()[-1] == LATER["rule_tests"][line]


def key_paths(value, path=""):
    if isinstance(value, list):
        return {found for item in value for found in key_paths(item, path)}
    if isinstance(value, dict):
        return {found for key in value for found in (f"{path}.{key}", *key_paths(value[key], f"{path}.{key}"))}
    return set()


@pytest.mark.parametrize("line", SURFACE["json_keys"])
def test_json_keys_stay(run, line):
    assert set(SURFACE["json_keys"][line]) - key_paths(json.loads(run(line).out)) == set()


@pytest.mark.parametrize("line", SURFACE["fingerprints"])
def test_fingerprints_stay_so_that_services_know_old_findings(run, line):
    printed = run(line).out
    assert [each for each in SURFACE["fingerprints"][line] if each not in printed] == []


def test_the_api_keeps_its_names_keywords_and_fields():
    assert set(SURFACE["names"]) <= set(tosa_verify.__all__)
    assert set(SURFACE["options"]) <= set(tosa_verify.Options.__annotations__)
    for name, parameters in SURFACE["functions"].items():
        now = inspect.signature(getattr(tosa_verify, name)).parameters.values()
        assert [
            [p.name, p.kind.name, repr(p.default)] for p in now if p.name in dict.fromkeys(n for n, *_ in parameters)
        ] == parameters
    for name, record in SURFACE["records"].items():
        kind = getattr(tosa_verify, name)
        assert {*record["fields"], *record["properties"]} <= set(dir(kind))
    assert issubclass(tosa_verify.UsageError, tosa_verify.TosaVerifyError)
    assert issubclass(tosa_verify.UnreadableError, tosa_verify.TosaVerifyError)


def test_the_api_keeps_its_behaviour(run):
    report = tosa_verify.verify(Path("f64.mlir").read_bytes(), name="named")
    first = report.diagnostics[0]
    assert (bool(report), report.path, report.status, report.exit_code) == (False, "named", "fail", 1)
    assert (first.rule, first.op, first.location.line, first.fix) == ("type/f64", "CONST", 2, "safe")
    assert "error[type/f64]" in tosa_verify.render([report], "concise", show_all=True)
    assert tosa_verify.verify("failing.json", config="team.toml").baselined
    assert tosa_verify.verify(tosa_verify.fix("wide.mlir", unsafe=True).content)
    assert tosa_verify.fix("f64.mlir", output="missing/out.mlir").report.status == "unreadable"
    assert tosa_verify.verify("missing.mlir").status == "unreadable"
    assert tosa_verify.requirements("graph.json", spec="1.0").flags == "--spec 1.0 --profile pro-fp --level 8k"
    with pytest.raises(tosa_verify.UnreadableError):
        tosa_verify.requirements("missing.mlir")
    with pytest.raises(tosa_verify.UsageError):
        tosa_verify.verify("graph.json", profile="no-such-profile")


def test_profiles_keep_their_names_and_aliases(run):
    listed = {
        each["name"]: each["aliases"] for each in json.loads(run("--list-profiles --format json").out)["profiles"]
    }
    for name, aliases in SURFACE["profiles"].items():
        assert set(aliases) <= set(listed[name])


@pytest.mark.parametrize("flags", SURFACE["rule_ids"])
def test_rule_ids_stay(run, flags):
    listed = {rule["id"] for rule in json.loads(run(f"--list-rules --format json {flags}").out)["rules"]}
    assert set(SURFACE["rule_ids"][flags].split()) - listed == set()


def recorded_runs():
    for path in sorted((STORED / "recorded").glob("cases-*.json")):
        recorded = json.loads(path.read_text("utf-8"))
        for title, each in recorded["runs"].items():
            yield pytest.param(each, recorded["graphs"], id=f"{path.stem.removeprefix('cases-')}-{title}")


@pytest.mark.parametrize(("recorded", "graphs"), list(recorded_runs()))
def test_users_rule_files_give_the_findings_that_they_did(run, recorded, graphs):
    Path("user.yaml").write_text(json.dumps(recorded.get("profile"), indent=1))
    for name in recorded["cases"]:
        Path(f"{name}.mlir").write_text(graphs[name])
    result = run(f"--format json --jobs 1 {recorded['flags']} {' '.join(f'{name}.mlir' for name in recorded['cases'])}")
    assert result.out, result.err
    broken = []
    for (name, case), file in zip(recorded["cases"].items(), json.loads(result.out)["files"], strict=True):
        found = [(each["rule"], each["message"]) for each in file["diagnostics"]]
        assert file["status"] != "unreadable", (name, found)
        for rule, message in case.get("finds", {}).items():
            messages = [text for each, text in found if each == rule]
            if not messages or message not in (None, *messages):
                broken.append(f"{name}: {rule} gave {messages}, not {message!r}")
        broken += [f"{name}: {rule} is new: {text}" for rule, text in found if rule in case.get("never", ())]
    assert not broken, "\n".join(broken)
