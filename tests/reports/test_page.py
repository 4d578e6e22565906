"""--format html. How the page looks in a browser is checked by tools/check_page.py."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.analysis.test_figures import DYNAMIC, RESIDUAL
from tests.graphs import FIXABLE, GOOD, UNSUPPORTED, put
from tosa_verify import compare, fix, render, verify
from tosa_verify.reports.charts import linear_axis, log_axis
from tosa_verify.results import Excerpt, Fix, Location, Member
from tosa_verify.results.comparisons import Comparison, LayerError, OutputChange
from tosa_verify.results.summaries import LayerFigures

ROOT = Path(__file__).parents[2]
CNN = ROOT / "examples" / "cnn.mlir"
PROGRAMS = ROOT / "tests" / "data" / "executorch"
MARKUP = "\"'></title></style><script>&amp;\x1b\u202e\udc80模"


def tree(page):
    return ElementTree.fromstring(page[page.index("<main>") :])


def of_class(root, name):
    return [each for each in root.iter() if name in each.get("class", "").split()]


def words(root, name):
    return ["".join(each.itertext()) for each in of_class(root, name)]


def page_of(*reports, **options):
    return tree(render(reports, "html", **options))


def columns(chart, shape="area"):
    """Returns the height of each column of a chart, as a share of the plot's."""
    (path,) = of_class(chart, shape)
    return [1 - int(y) / 1000 for y, width in re.findall(r"V(\d+)h(\d+)", path.get("d")) for _ in range(int(width))]


def filled_with(text, count):
    """Returns a failing report in which every string is `text`, and every list has `count` items."""
    report = verify(UNSUPPORTED, summary=True)
    place = Location(1, 1, text, text, Excerpt(text, 1, 2), text, text, text, text)
    lead = report.diagnostics[0]._replace(rule=text, message=text, help=text, location=place)
    summary = report.summary._replace(
        layers=(LayerFigures(text, 1, 1, 1, place),) * count,
        inputs=(report.summary.inputs[0]._replace(name=text, type=text),) * count,
    )
    outputs, layers = (OutputChange(0, text, 1, 1, False),) * count, (LayerError(text, 0.5, False, place),) * count
    return report._replace(
        path=text,
        target=text,
        diagnostics=(lead,) * count,
        causes=(report.causes[0]._replace(lead=lead, label=text, notes=(text,)),) * count,
        fixes=tuple(Fix("safe", text, place, group=number) for number in range(count)),
        fix_notes=(text,) * count,
        members=(Member(text, "fail", "1.0", text),) * count,
        summary=summary,
        comparisons=(Comparison("file", text, text, 2, outputs, layers, text),),
    )


def test_the_page_has_the_words_of_the_text_report(cli):
    put("a.mlir", CNN.read_text())
    text, root = cli("a.mlir").out, tree(cli("a.mlir", "--format", "html").out)
    assert words(root, "headline") == re.findall(r"^error\[.*?\]: (.*)", text, re.MULTILINE) != []
    assert words(root, "help") == [f"help{each}" for each in re.findall("= help: (.*)", text)]
    assert f"a.mlir: {words(root, 'verdict')[0]}\n" in text
    assert root.findtext(".//mark") == "tosa.const"
    assert "".join(root.find(".//footer/pre").itertext()) == text.splitlines()[-1].strip()


def test_the_configuration_chooses_the_format_of_reports_alone(cli):
    put("tosa-verify.toml", 'format = "html"')
    for _ in range(2):
        assert cli(put("a.mlir", UNSUPPORTED), "--output-file", "a.html").out.startswith("a.mlir: 1 error")
    assert words(tree(Path("a.html").read_text()), "badge") == ["fails"]
    assert cli("a.mlir", "--format", "text").out.startswith("error[")
    assert cli("a.mlir", "--requirements").out.startswith("a.mlir: ")
    put("tosa-verify.toml", 'format = "htm"')
    assert cli("a.mlir").err == "error: tosa-verify.toml: unknown format `htm`; did you mean html?\n"


def test_every_string_of_a_report_stays_text():
    plain, marked = (render(filled_with(text, 3), "html") for text in ("a/b/c;", MARKUP))
    assert [each.tag for each in tree(marked).iter()] == [each.tag for each in tree(plain).iter()]
    assert marked.isascii()
    assert "<script" not in marked
    assert "default-src 'none'" in marked
    assert "".join(tree(marked).find(".//h2").itertext()) == "\"'></title></style><script>&amp;\\x1b\\u202e\\x80模"


@pytest.mark.parametrize(("text", "count", "files"), [("'" * 5000, 250, 1), ("w" * 100, 30, 40)], ids=["one", "many"])
def test_the_page_stays_under_1_mb_and_every_file_keeps_its_first_cause_and_its_chart(text, count, files):
    page = render([filled_with(text, count)] * files, "html", show_all=True)
    assert 700_000 < len(page) < 1_000_000
    sections = of_class(tree(page), "file")
    assert len(sections) == files
    assert all(of_class(each, "entry") and of_class(each, "chart") for each in sections)
    assert all(words(each, "aside")[-1].startswith("Left out: ") for each in sections)


def test_a_large_folder_keeps_its_failing_files_and_counts_the_rest():
    failing = verify(UNSUPPORTED, name="last")
    page = render([verify(GOOD, summary=True)] * 2000 + [failing._replace(causes=failing.causes * 50)], "html")
    root = tree(page)
    assert (len(page) < 1_000_000, len(of_class(root, "entry"))) == (True, 50)
    assert (root.findtext(".//h1"), root.findtext(".//h2")) == ("2001 files: 2000 passed, 1 failed", "last")
    assert words(root, "aside")[-1].startswith(f"Left out: {2001 - len(of_class(root, 'file'))} files.")


def test_the_memory_chart_has_each_layer_the_peak_and_what_is_over_the_budget():
    (panel,) = of_class(page_of(verify(CNN, summary=True, budget="memory=1400")), "memory")
    assert columns(panel) == pytest.approx([live / 1536 for live in (1536, 1536, 1536, 1344, 1152)], abs=0.001)
    assert columns(panel, "excess") == pytest.approx([1, 1, 1, 1400 / 1536, 1400 / 1536], abs=0.001)
    assert (words(panel, "mark")[-1], words(panel, "budget")[-1]) == ("peak at SUB", "budget 1.4 KiB")
    (panel,) = of_class(page_of(verify(CNN, summary=True, budget="memory=1MiB")), "memory")
    assert (max(columns(panel)), of_class(panel, "budget")) == (1, [])
    assert "the budget is 1 MiB" in words(panel, "total")[0]


@pytest.mark.parametrize("peak", [0, 7_777, 20_010])
def test_a_long_graph_keeps_its_peaks(peak):
    report, layers = verify(RESIDUAL, summary=True), [LayerFigures("ABS", 0, 0, 1024)] * 20_011
    layers[peak], layers[15_001] = LayerFigures("ADD", 0, 0, 4096), LayerFigures("MUL", 0, 0, 3072)
    (chart,) = of_class(page_of(report._replace(summary=report.summary._replace(layers=layers))), "chart")
    heights, column = columns(chart), peak * 200 // len(layers)
    assert (sorted(heights), heights[column]) == ([0.25] * 198 + [0.75, 1], 1)
    assert chart.find("circle").get("cx") == f"{(column + 0.5) / 200:.2%}"


@pytest.mark.parametrize("greatest", [1, 3, 999, 1000, 4001, 2**31 + 1, 10**40])
@pytest.mark.parametrize("base", [2, 10])
def test_an_axis_holds_the_greatest_amount_with_a_few_ticks(greatest, base):
    axis = linear_axis(greatest, str, base)
    assert (0.5 < axis.height(greatest) <= 1, 2 <= len(axis.ticks) <= 5) == (True, True)


@pytest.mark.parametrize("errors", [[1], [3e-8, 0.25], [1e-45, 2]])
def test_the_axis_of_errors_keeps_the_least_above_zero(errors):
    axis = log_axis(errors)
    assert all(0.15 < axis.height(error) <= 1 for error in errors)


def test_a_comparison_has_its_outputs_and_marks_the_jump():
    root = page_of(compare(CNN.read_text().replace("tosa.mul %7, %9", "tosa.mul %7, %8"), CNN))
    assert re.match("output 0 differs by at most .*beyond the tolerance.*cosine", words(root, "output")[0])
    assert words(root, "mark")[-1] == "jump at MUL"
    assert [height > 0.5 for height in columns(root)] == [False, True, True, True, True]


def test_unknown_figures_are_not_drawn_as_zero():
    root = page_of(verify(DYNAMIC, summary=True))
    assert words(of_class(root, "memory")[0], "total") == ["unknown "]
    assert "depends on a dynamic size" in "".join(root.itertext())
    report = verify(RESIDUAL, summary=True)
    layers = LayerFigures("ABS", 0, 0, 8), LayerFigures("ABS", 0, 0, None)
    root = page_of(report._replace(summary=report.summary._replace(layers=layers, peak_bytes=None)))
    assert (columns(root, "unknown"), words(root, "mark")[-1]) == ([0, 1], "most at ABS")


def test_a_programs_budget_is_not_drawn_over_its_partitions():
    report = verify(PROGRAMS / "cpu_after.pte", summary=True, budget="memory=1")
    (panel,) = of_class(page_of(report), "memory")
    assert (len(columns(panel)), of_class(panel, "budget")) == (len(report.members[0].summary.layers), [])
    assert "planned; the budget is 1 byte" in words(panel, "total")[0]


def test_fixes_are_placed_in_the_file_that_was_read_and_a_withheld_file_says_so(cli):
    root = tree(cli(put("a.mlir", FIXABLE), "--fix-output", "b.tosa", "--format", "html").out)
    assert (root.findtext(".//h2"), root.findtext(".//code")) == ("b.tosa", "fixed[safe]")
    assert words(root, "place")[0].startswith("a.mlir:")
    root = tree(cli(put("c.mlir", UNSUPPORTED), "--fix-output", "d.tosa", "--format", "html").out)
    assert "d.tosa was not written" in words(root, "verdict")[0]


def test_a_notebook_gets_the_report_and_nothing_that_applies_to_its_page():
    for result in (verify(UNSUPPORTED, name="</title><main>"), fix(FIXABLE)):
        styles, body = ElementTree.fromstring(f"<cell>{result._repr_html_()}</cell>")
        assert (styles.tag, body.tag, len(of_class(body, "entry"))) == ("style", "div", 1)
        assert re.findall(r"^(?!/\*| |$).*", styles.text, re.MULTILINE) == [":is(.tosa-verify, #tosa-verify) {", "}"]
