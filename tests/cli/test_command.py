"""Exit codes, options, and the commands that check no file."""

import json
import re
import shlex
from pathlib import Path

import pytest

from tests.graphs import DYNAMIC, GOOD, NEEDS_BF16, UNSUPPORTED, WARNED, files, put
from tosa_verify import __version__, pipeline
from tosa_verify.cli.arguments import FLAGS, parse
from tosa_verify.formats import WRITABLE
from tosa_verify.reports import FORMATS


def test_highest_exit_code_wins_and_every_file_is_checked(cli):
    good, bad, empty = put("good.mlir", GOOD), put("bad.mlir", UNSUPPORTED), put("empty.tosa", "")
    assert cli(good) == (0, "good.mlir: passes (TOSA 1.0, main, level 8K)\n", "")
    assert cli(bad, good).code == 1
    assert cli(empty, "missing.tosa", bad, good, "--format", "concise").out.splitlines() == [
        "error: empty.tosa: the file is empty",
        "error: missing.tosa: No such file or directory",
        "bad.mlir:2:9: error[type/unsupported]: ABS on i8 is in no profile or extension",
        "bad.mlir: 1 error (TOSA 1.0, main, level 8K); 1 error can be fixed with --fix --unsafe-fixes",
        "good.mlir: passes (TOSA 1.0, main, level 8K)",
        "4 files: 1 passed, 1 failed, 2 could not be checked",
    ]
    assert cli(empty, bad, good).code == 2


def test_exit_zero_forgives_findings_but_not_bad_files(cli):
    assert cli("--exit-zero", put("bad.mlir", UNSUPPORTED)).code == 0
    assert cli("--exit-zero", "bad.mlir", "missing.mlir").code == 2


def test_options_may_stand_between_paths(cli):
    result = cli(put("a.mlir", GOOD), "--format", "json", put("b.mlir", GOOD), "--", put("--c.mlir", GOOD))
    assert list(files(result)) == ["a.mlir", "b.mlir", "--c.mlir"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "give a file"),
        ("a.mlir --profle base", "did you mean --profile?"),
        ("a.mlir --format serif", "did you mean sarif?"),
        ("a.mlir --profile bas", "did you mean base?"),
        ("a.mlir --extension int166", "did you mean int16?"),
        ("a.mlir --level 4k", "unknown level `4k`"),
        ("a.mlir --spec 2.0", "unknown TOSA version"),
        ("a.mlir --spec ''", "--spec is empty"),
        ("a.mlir --profile", "expected one argument"),
        ("a.mlir --profile --strict", "--profile: expected one argument"),
        ("a.mlir --strict=yes", "--strict: ignored explicit argument"),
        ("a.mlir --jobs 1.5", "--jobs takes a whole number, not `1.5`"),
        ("a.mlir --rtol -1", "from 0 up"),
        ("a.mlir --jobs 0", "at least 1"),
        ("a.mlir --ignore type/f46", "did you mean type/f64?"),
        ("a.mlir --select max-rank", "did you mean level/max-rank?"),
        ("a.mlir --select ,", "nothing would be checked"),
        ("a.mlir --ignore file/unreadable", "always an error"),
        ("a.mlir --fix --requirements", "cannot be used together"),
        ("a.mlir --diff --fix-output b.mlir", "cannot be used together"),
        (". --fix-output b.mlir", "takes one file"),
        ("a.mlir - --fix", "standard input alone"),
        ("a.mlir --requirements --format sarif", "text or json"),
        ("a.mlir --write-baseline b.json --format json", "prints summaries"),
        ("a.mlir --fix -o b.mlir", "use --fix-output"),
        ("a.mlir --fix-output b.json -o b.json", "the same file"),
        ("a.mlir --fix --emit tosa", "keeps a file's format"),
        ("a.mlir --emit toza", "did you mean tosa?"),
        ("a.mlir --emit tosa --diff", "cannot be used together"),
        (". --emit tosa", "--emit takes one file"),
        ("a.mlir --list-rules", "checks no file"),
        ("--explain type/f46", "did you mean type/f64?"),
        ("--explain level", "level/max-rank"),
    ],
)
def test_wrong_options_get_one_line(cli, arguments, words):
    put("a.mlir", GOOD)
    code, out, err = cli(*shlex.split(arguments))
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert words in err


@pytest.mark.parametrize("flags", ["--quiet --jobs 2", "--jobs=2 -q", "-q -j 2", "-j2 -q", "-qj2", "-qj 2"])
def test_flags_are_spelled_in_the_usual_ways_and_mix_with_paths(flags):
    given = parse(f"a --select x,y {flags} - --select=z -- --fix".split())
    assert (given.quiet, given.jobs, given.fix) == (True, 2, False)
    assert (given.paths, given.select) == (["a", "-", "--fix"], ["x", "y", "z"])


def test_help_gives_every_flag_its_words(cli):
    code, out, _ = cli("--help")
    assert code == 0
    assert max(map(len, out.splitlines())) <= 80
    entries = re.findall(r"^  (?:(-\w), )?(--[a-z-]+)(?: [^ *]+)?( \*)?  +\w+ \S", out, re.MULTILINE)
    assert [(name, bool(star)) for _, name, star in entries] == [(name, "*" in takes) for name, takes in FLAGS.items()]
    assert {*FORMATS, *WRITABLE} <= set(re.findall(r"\w+", out))
    assert cli("--version").out == f"tosa-verify {__version__}\n"


def test_manual_names_every_flag():
    page = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text("utf-8")
    assert [flag for flag in FLAGS if not re.search(f"`{flag}[ `]", page)] == []


def test_text_groups_by_cause_and_json_lists_everything(cli):
    path = put("a.mlir", NEEDS_BF16)
    assert cli(path).out.count("error[") == 1
    assert "3 errors from 1 cause" in cli(path).out
    assert cli(path, "--show-all").out.count("error[") == 3
    report = files(cli(path, "--format", "json"))[path]
    assert [diagnostic["cause"] for diagnostic in report["diagnostics"]] == [0, 0, 0]
    assert [cause["count"] for cause in report["causes"]] == [3]


def test_undecided_checks_are_counted_shown_and_fail_only_when_strict(cli):
    arguments = put("a.mlir", DYNAMIC), "--profile", "dialect"
    code, out, _ = cli(*arguments, "--show-undecided")
    counts = dict(re.findall(r"undecided\[(.*)\]: (\d+)", out))
    assert code == 0
    assert f"{sum(map(int, counts.values()))} checks undecided" in out
    strict = cli(*arguments, "--strict", "--format", "json")
    assert strict.code == 1
    assert {diagnostic["rule"] for diagnostic in files(strict)["a.mlir"]["diagnostics"]} == set(counts)
    assert cli(*arguments, "--strict", "--ignore", ",".join(counts)).code == 0


def test_warnings_fail_only_when_strict(cli):
    arguments = put("a.mlir", WARNED), "--spec", "1.0"
    assert cli(*arguments).code == 0
    assert "passes, 1 warning" in cli(*arguments).out
    assert cli(*arguments, "--strict").code == 1


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        ("--ignore type/unsupported", 0),
        ("--ignore level,type", 0),
        ("--select level", 0),
        ("--select type --ignore type/unsupported", 0),
        ("--select type/unsupported --ignore type", 1),
        ("--ignore type/f64", 1),
    ],
)
def test_the_more_exact_selector_wins(cli, flags, code):
    result = cli(put("a.mlir", UNSUPPORTED), *flags.split())
    assert (result.code, "1 ignored" in result.out) == (code, code == 0)


def test_no_selector_hides_an_unreadable_file(cli):
    assert cli(put("a.mlir", "func.func @"), "--ignore", "file", "--select", "type").code == 2


def test_rules_of_other_versions_and_profiles_may_be_named(cli):
    rules = json.loads(cli("--list-rules", "--format", "json").out)["rules"]
    of_a_device = next(rule["id"] for rule in rules if rule["id"].startswith("ethos"))
    assert cli(put("a.mlir", GOOD), "--spec", "0.80", "--ignore", f"{of_a_device},mul").code == 0


def test_quiet_prints_only_what_needs_attention(cli):
    paths = put("a.mlir", GOOD), put("b.mlir", GOOD)
    assert cli("--quiet", *paths) == (0, "", "")
    assert "a.mlir" not in cli("--quiet", *paths, put("c.mlir", UNSUPPORTED)).out


def test_standard_input(cli):
    assert cli("-", stdin=GOOD).out.startswith("-: passes")
    assert "--> net.mlir:2:9" in cli("-", "--stdin-filename", "net.mlir", stdin=UNSUPPORTED).out
    assert cli("-").code == 2


def test_output_file_takes_the_report_and_the_terminal_the_summary(cli):
    put("a.mlir", UNSUPPORTED)
    for _ in range(2):
        result = cli(".", "--format", "json", "--output-file", "reports/a.json")
        assert result == (
            1,
            "a.mlir: 1 error (TOSA 1.0, main, level 8K); 1 error can be fixed with --fix --unsafe-fixes\n",
            "",
        )
    assert json.loads(Path("reports/a.json").read_text())["files"][0]["status"] == "fail"
    assert [path.name for path in Path("reports").iterdir()] == ["a.json"]


def test_a_fault_in_the_program_fails_that_file_alone(cli, monkeypatch):
    check = pipeline.check

    def faulty(graph, target, **options):
        return check(graph, target, **options) if len(graph.functions[0].operators) == 1 else [][0]

    monkeypatch.setattr(pipeline, "check", faulty)
    code, out, err = cli(put("a.mlir", NEEDS_BF16), put("b.mlir", GOOD), "--exit-zero")
    assert (code, err) == (2, "")
    assert out.startswith("error: a.mlir: a fault in tosa-verify, not in the input: IndexError at test_command.py:")
    assert "b.mlir: passes" in out


def test_requirements(cli):
    code, out, _ = cli("--requirements", put("a.mlir", NEEDS_BF16))
    flags = out.splitlines()[0].removeprefix("a.mlir: ")
    assert (code, flags) == (0, "--spec 1.0 --profile pro-fp --extension bf16 --level 8k")
    assert re.search(r"extension EXT-BF16 +for 3 ABS", out)
    assert cli("a.mlir", *flags.split()).code == 0
    assert cli("--requirements", put("b.mlir", UNSUPPORTED)).code == 1
    result = cli("--requirements", "--format", "json", "a.mlir", "b.mlir", "c.mlir")
    a, b, c = files(result).values()
    assert (result.code, a["status"], b["status"], c["status"]) == (2, "pass", "fail", "unreadable")
    assert {"kind": "extension", "name": "EXT-BF16", "operators": {"ABS": 3}} in a["parts"]
    assert (b["flags"], b["obstacles"][0]["rule"]) == (None, "type/unsupported")


@pytest.mark.parametrize("rule", ["type/f64", "max_pool2d/window-fits", "target/forbidden-type", "level/max-rank"])
def test_explain_gives_examples_that_do_as_it_says(cli, rule):
    (entry,) = json.loads(cli("--explain", rule, "--format", "json").out)["rules"]
    text = cli("--explain", rule).out
    assert entry["clause"] in text
    for title, code in (("fails", 1), ("passes", 0)):
        example = entry["examples"][title]
        assert example["graph"].splitlines()[1] in text.partition(f"This {title}")[2]
        put("example.yaml", example["profile"] or "")
        result = cli("-", *shlex.split(example["flags"]), stdin=example["graph"])
        assert (result.code, f"[{rule}]" in result.out) == (code, code == 1)


@pytest.mark.parametrize("rule", ["type/f64", "max_pool2d/window-fits", "ethos-u55/pool-stride"])
def test_explain_names_the_line_of_the_message(cli, rule):
    (entry,) = json.loads(cli("--explain", rule, "--format", "json").out)["rules"]
    assert f"Source: {entry['source']}\n" in cli("--explain", rule).out
    file, line = entry["source"].split(":")
    lines = (Path(__file__).parents[2] / file).read_text("utf-8").splitlines()
    assert lines[int(line) - 1].lstrip().startswith("message:")


def test_lists(cli):
    assert re.search(r"^type/f64 +error +No TOSA profile has f64$", cli("--list-rules").out, re.MULTILINE)
    assert re.search(r"^base +Integer", cli("--list-profiles").out, re.MULTILINE)
    assert "main" in [entry["name"] for entry in json.loads(cli("--list-profiles", "--format=json").out)["profiles"]]
