"""Each format, on a text and a binary graph whose names hold what would be markup in it.

After a deliberate change, run with UPDATE_SNAPSHOTS=1 and review the difference.
"""

import json
import os
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.formats.tosa.samples import block, document, operator, tensor
from tests.graphs import GOOD, UNSUPPORTED, WARNED, chain, files, put
from tosa_verify import __version__, render, verify
from tosa_verify.formats.tosa.binary.encoder import to_bytes as write
from tosa_verify.reports import FORMATS, markdown, sarif
from tosa_verify.results import Member

SNAPSHOTS = Path(__file__).parent / "snapshots"
NAME = "a\"b'\n::error::<i>`c`|[d](e)%0A{0}\x1b[31m\u202e##[f]@g"
FILE_NAME = "::m\"'\n<b>`,%\x1b"
TEXT = r"""func.func @"f\"\0A::error::<i>`|"(%x: tensor<4xi8>) -> tensor<4xi8> {
	%0 = tosa.abs %x : (tensor<4xi8>) -> tensor<4xi8> loc("a\"b\0A::error::<i>`c`|\1B[31m.py":7:0)
  // A control character this far into a file does not make it binary.
  %1 = "other.op"(%0) : (tensor<4xi8>) -> tensor<4xi8> // ESC
  return %1 : tensor<4xi8>
}
""".replace("ESC", "\x1b[2J")
BINARY = write(
    document(
        block(
            "main",
            [operator("ABS", [NAME], ["y"]), operator("CONST", [], ["unused"])],
            [tensor(NAME, [4], "INT8"), tensor("y", [4], "INT8"), tensor("unused", [1], data=list(range(32)))],
            [NAME],
            ["y"],
        )
    )
)

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows allows no such file names")


def unrelated(count, **options):
    """Returns a graph with so many equal faults, each from a line of the model of its own."""
    lines = chain("abs", "tensor<4xi8>", count, **options).split("\n")
    return "\n".join(f'{line} loc("m.py":{n}:0)' if "tosa.abs" in line else line for n, line in enumerate(lines))


@pytest.fixture
def report(cli):
    paths = put(f"{FILE_NAME}.mlir", TEXT), put(f"{FILE_NAME}.tosa", BINARY), put("good.mlir", GOOD), "missing.tosa"

    def run(format):
        code, out, err = cli("--format", format, *paths)
        assert (code, err) == (2, "")
        return out

    return run


@pytest.mark.parametrize("format", FORMATS)
def test_snapshot(report, format):
    printed = re.sub(rf'(?<=[" ]){re.escape(__version__)}(?=["<])', "VERSION", report(format))
    printed, snapshot = re.sub(r"(?s)<style>.*?</style>", "", printed), SNAPSHOTS / f"{format}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(printed, "utf-8")
    assert printed == snapshot.read_text("utf-8")


@pytest.mark.parametrize("format", FORMATS)
def test_no_control_character_or_command_of_a_graph_is_printed(report, format):
    lines = report(format).split("\n")
    assert all(line.isprintable() for line in lines)
    assert [line for line in lines if line.lstrip().startswith("::") and not re.match(r"::\w+ file=", line)] == []
    assert not any("##[" in line for line in lines)


def test_json_keeps_names_exactly(report):
    binary = json.loads(report("json"))["files"][1]
    assert binary["path"] == f"{FILE_NAME}.tosa"
    assert NAME in binary["diagnostics"][0]["location"]["subject"]


@pytest.mark.parametrize("format", ["json", "sarif", "gitlab"])
def test_json_formats_escape_runner_commands_and_keep_their_values(cli, format):
    out = cli(
        put("a.mlir", UNSUPPORTED.replace("\n  return", ' loc(":::x::.py":1:0)\n  return')), "--format", format
    ).out
    assert "::" not in out
    assert ":::x::.py" in str(json.loads(out))


def test_github_has_one_command_for_each_cause(report):
    commands = re.findall(r"^::(\w+) ([^:\n]*)::", report("github"), re.MULTILINE)
    assert [kind for kind, _ in commands] == ["error", "error", "error", "warning", "error"]
    keys = [field.partition("=")[0] for field in commands[0][1].split(",")]
    assert keys == ["file", "line", "col", "endColumn", "title"]


def test_junit_is_xml_whose_counts_are_right(report):
    suites = ElementTree.fromstring(report("junit"))
    counts = [[int(suite.get(key)) for key in ("tests", "failures", "errors")] for suite in suites]
    assert counts == [[2, 2, 0], [2, 1, 0], [1, 0, 0], [1, 0, 1]]


def test_sarif_has_what_github_requires(report):
    (run,) = json.loads(report("sarif"))["runs"]
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    assert len({result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]}) == 5
    for result in run["results"]:
        assert all(rules[result["ruleId"]][key]["text"] for key in ("shortDescription", "fullDescription", "help"))
        place = result["locations"][0]["physicalLocation"]
        assert re.fullmatch(r"[\w.%/-]+", place["artifactLocation"]["uri"])
        assert place["region"]["startLine"] >= 1


def test_an_unreadable_file_is_a_result_of_a_successful_sarif_run(report):
    (run,) = json.loads(report("sarif"))["runs"]
    assert (run["invocations"], run["results"][-1]["ruleId"]) == ([{"executionSuccessful": True}], "file/unreadable")


def test_sarif_is_capped_with_errors_first_and_says_what_it_left_out(monkeypatch):
    assert sarif._MAX_RESULTS == 25_000
    monkeypatch.setattr(sarif, "_MAX_RESULTS", 2)
    reports = [verify(WARNED, spec="1.0"), verify(unrelated(2))]
    (run,) = json.loads(render(reports, "sarif"))["runs"]
    assert [result["level"] for result in run["results"]] == ["error", "error"]
    assert "Left out: 1 result " in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]
    assert "Left out" not in render(reports[1], "sarif")


def test_markdown_is_capped_in_bytes_with_failures_first_and_says_what_it_left_out():
    text = render([verify(GOOD, name="模" * 1000)] * 400 + [verify(UNSUPPORTED, name="last")], "markdown")
    assert markdown._MAX_SECTION_BYTES - 4000 < len(text.encode()) <= 1 << 20
    assert "### last" in text
    assert f"1 MiB: {401 - text.count(chr(10) + '### ')} files" in text
    assert text.endswith("401 files: 400 passed, 1 failed\n")


def with_members(source, *failing):
    """Returns a report with the source's one finding in each of these members, and another member that passes."""
    report = verify(source, name="model")
    lead, cause = report.diagnostics[0], report.causes[0]
    found = [lead._replace(location=lead.location._replace(member=name)) for name in failing]
    members = [Member(name, "fail", report.spec, report.target) for name in failing]
    return report._replace(
        diagnostics=tuple(found),
        causes=tuple(cause._replace(lead=each) for each in found),
        members=(*members, Member("sound", "pass", report.spec, report.target)),
    )


@pytest.mark.parametrize("source", [UNSUPPORTED, BINARY], ids=["text", "binary"])
@pytest.mark.parametrize("format", FORMATS)
def test_each_finding_names_its_member(format, source):
    # The summary names only the first three.
    assert "fourth" in render(with_members(source, "first", "second", "third", "fourth"), format)


def test_the_summary_and_junit_tell_the_members_apart():
    report = with_members(UNSUPPORTED, "first", "second", "third", "fourth")
    assert "4 of 5 graphs failed (first, second, third and 1 more)" in render(report)
    (suite,) = ElementTree.fromstring(render(report, "junit"))
    assert (suite.get("tests"), suite.get("failures"), suite[4].get("name")[:6]) == ("5", "4", "sound:")


def test_a_members_fingerprint_does_not_depend_on_the_others():
    both, second = (json.loads(render(with_members(UNSUPPORTED, *names), "gitlab")) for names in ("ab", "b"))
    assert both[0]["fingerprint"] != both[1]["fingerprint"] == second[0]["fingerprint"]


def test_markdown_keeps_names_out_of_its_structure(report):
    text = report("markdown")
    assert {len(re.findall(r"(?<!\\)\|", line)) for line in text.splitlines() if line.startswith("|")} == {8}
    pictures = re.findall(r"```mermaid\n(.*?)```\n", text, re.DOTALL)
    assert len(pictures) == 3
    assert all(re.fullmatch(r"[\w #;,.?()-]*", label) for label in re.findall(r'"(.*?)"', "".join(pictures)))
    assert not re.search(r"(?<!\\)[<`\[]", re.sub(r"```mermaid.*?```", "", text, flags=re.DOTALL))


def test_markdown_stays_small(cli):
    out = cli(put("a.mlir", unrelated(60)), "--format", "markdown").out
    assert (out.count("| error |"), out.count("```mermaid"), "10 more" in out) == (50, 20, True)


def test_fingerprints_differ_between_twins_and_outlast_new_lines_and_names(cli, folder):
    def fingerprints(path):
        return [issue["fingerprint"] for issue in json.loads(cli(path, "--format", "gitlab").out)]

    first = fingerprints(put("a.mlir", unrelated(2)))
    put("a.mlir", "\n" + unrelated(2, prefix="w"))
    assert len(set(first)) == 2
    assert fingerprints(str(folder / "a.mlir")) == first


def test_grouping_leaves_the_fingerprints_of_other_causes_as_they_were():
    apart = unrelated(3)
    before, after = (json.loads(render(verify(g), "gitlab")) for g in (apart, apart.replace('":2:', '":1:')))
    assert [issue["fingerprint"] for issue in after] == [before[0]["fingerprint"], before[2]["fingerprint"]]


def test_a_cause_with_many_places_is_one_entry_that_lists_them():
    report = verify(chain("abs", "tensor<4xi8>", 6))
    for format in ("text", "github", "gitlab", "junit", "markdown", "sarif"):
        assert render(report, format).count("at line 3, line 4, line 5 and 2 more") == 1
    (result,) = json.loads(render(report, "sarif"))["runs"][0]["results"]
    assert [each["physicalLocation"]["region"]["startLine"] for each in result["relatedLocations"]] == [3, 4, 5, 6, 7]
    assert render(report, "concise", show_all=True).count("error[") == 6


def test_services_get_paths_from_the_root_of_the_checkout(cli, folder, monkeypatch):
    put("sub/a.mlir", UNSUPPORTED)
    monkeypatch.chdir("sub")
    monkeypatch.setenv("CI_PROJECT_DIR", str(folder))
    assert json.loads(cli("./a.mlir", "--format", "gitlab").out)[0]["location"]["path"] == "sub/a.mlir"
    assert list(files(cli("./a.mlir", "--format", "json"))) == ["./a.mlir"]


def test_marks_stay_under_their_text_after_wide_and_escaped_characters(cli):
    graph = UNSUPPORTED.replace("@main", '@"模型\u202e"').replace("{\n", "{\t", 1)
    line, marks = cli(put("a.mlir", graph)).out.splitlines()[3:5]
    assert marks.index("^") == line.index("tosa.abs") + len("模型")
