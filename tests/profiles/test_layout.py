"""How a flatbuffer lays its graph out: the order of its operators, and outputs that no operator writes."""

import json
from pathlib import Path

import numpy as np
import pytest

import tosa_verify
from tests.formats.tosa.samples import block, document, operator, tensor
from tests.graphs import put
from tests.support import rules_broken
from tosa_verify.formats.tosa.binary.encoder import to_bytes


def integers(names):
    return [tensor(name, [1], "INT32") for name in names]


def with_graphs(control_flow, *graphs):
    main = block("main", [control_flow], [tensor("c", [1], "BOOL"), *integers("xy")], ["c", "x"], ["y"])
    return to_bytes(document(main, *graphs))


HANDS_ON = block("same", [], integers("a"), ["a"], ["a"])
TEST = block("test", [operator("GREATER", "ii", "t")], [tensor("t", [1], "BOOL"), *integers("i")], ["i"], ["t"])
BRANCH = with_graphs(operator("COND_IF", "cx", "y", then_graph="same", else_graph="same"), HANDS_ON)
LOOP = with_graphs(operator("WHILE_LOOP", "x", "y", cond_graph="test", body_graph="same"), TEST, HANDS_ON)
RETURNING = document(block("main", [operator("ABS", "x", "y")], integers("xy"), ["x"], ["y", "x"]))
RETURNS = to_bytes(RETURNING)
OUT_OF_ORDER = document(
    block("main", [operator("ABS", "y", "z"), operator("ABS", "x", "y")], integers("xyz"), "x", "z")
)
UNORDERED = to_bytes(OUT_OF_ORDER)


@pytest.mark.parametrize(
    ("graph", "device", "rule"),
    [
        (BRANCH, "ethos-u85", "file/handed-on-input"),
        (LOOP, "ethos-u85", "file/handed-on-input"),
        (RETURNS, "ethos-u85", "file/returned-input"),
        (RETURNS, "ethos-u65", "file/returned-input"),
    ],
    ids=["branch", "loop", "main on a U85", "main on a U65"],
)
def test_only_an_ethos_u_refuses_an_output_that_is_an_input(graph, device, rule):
    assert rules_broken(graph, f"--profile {device}") == [rule]
    assert rules_broken(graph, "--extension controlflow") == []


def test_vela_needs_no_writer_for_an_input_that_has_data():
    stored = block("same", [], [tensor("a", [1], "INT32", data=[1, 0, 0, 0])], ["a"], ["a"])
    graph = with_graphs(operator("COND_IF", "cx", "y", then_graph="same", else_graph="same"), stored)
    assert rules_broken(graph, "--profile ethos-u85") == []


@pytest.mark.parametrize("graph", [BRANCH, LOOP, UNORDERED], ids=["branch", "loop", "order"])
def test_a_new_file_is_laid_out_rightly(cli, graph):
    assert cli("--profile", "ethos-u85", put("a.tosa", graph)).code == 1
    assert cli("--profile", "ethos-u85", "--fix-output", "b.tosa", "a.tosa").code == 0
    assert rules_broken(Path("b.tosa").read_bytes(), "--profile ethos-u85") == []


@pytest.mark.parametrize("graph", [BRANCH, LOOP, UNORDERED], ids=["branch", "loop", "order"])
def test_the_fix_is_offered_and_made_in_place(cli, graph):
    assert " can be fixed with --fix" in cli("--profile", "ethos-u85", put("a.tosa", graph)).out
    assert "1 fix made (1 safe" in cli("--profile", "ethos-u85", "--fix", "a.tosa").out
    assert rules_broken(Path("a.tosa").read_bytes(), "--profile ethos-u85") == []


@pytest.mark.parametrize(
    ("graph", "flags"),
    [(BRANCH, ["--extension", "controlflow"]), (UNORDERED, ["--ignore", "file/operator-order"])],
    ids=["branch", "order"],
)
def test_a_layout_that_is_not_reported_is_left_alone(cli, graph, flags):
    assert cli(*flags, "--fix", put("a.tosa", graph)).code == 0
    assert Path("a.tosa").read_bytes() == graph


def test_json_is_offered_no_fix_in_place_and_is_put_in_order_as_tosa(cli):
    result = cli(put("a.json", json.dumps(OUT_OF_ORDER)))
    assert (result.code, "can be fixed" in result.out, "--fix-output FILE.tosa" in result.out) == (1, False, True)
    assert cli("--fix-output", "b.tosa", "a.json").code == 0


def test_mlir_may_hand_on_an_input_since_it_is_written_anew_for_vela(cli):
    cli("--extension", "controlflow", "--fix-output", "a.mlir", put("a.tosa", BRANCH))
    assert "identity" not in Path("a.mlir").read_text()
    assert cli("--profile", "ethos-u85", "a.mlir").code == 0
    assert cli("--profile", "ethos-u85", "--fix-output", "b.tosa", "a.mlir").code == 0


def test_no_file_is_written_while_main_returns_its_input(cli):
    assert cli("--profile", "ethos-u55", "--fix-output", "b.tosa", put("a.tosa", RETURNS)).code == 1
    assert not Path("b.tosa").exists()


@pytest.mark.parametrize("name", ["a.tosa", "a.json"])
def test_an_unsafe_fix_copies_the_input_that_main_returns(cli, name):
    put(name, RETURNS if name == "a.tosa" else json.dumps(RETURNING))
    assert cli("--profile", "ethos-u55", "--fix", "--unsafe-fixes", name).code == 0
    assert rules_broken(Path(name).read_bytes(), "--profile ethos-u55") == []
    assert [each.tolist() for each in tosa_verify.run(name, [np.int32([-3])])] == [[3], [-3]]
