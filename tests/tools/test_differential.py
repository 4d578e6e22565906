"""The differential tester's own logic, which must not explain away a fault of ours. Needs no outside tool."""

import re
from copy import deepcopy
from random import Random

import pytest

from tests.support import selection, verify
from tools.differential.graphs import UnwritableError, operators, to_flatbuffer
from tools.differential.mutants import Mutant
from tools.differential.mutations import OPERATORS, Site, mutate, nesting
from tools.differential.peers import MODEL, PEERS, VALIDATOR, Answer
from tools.differential.seeds import own_graphs
from tools.differential.settlement import disagreements, settle, settled_kinds
from tools.differential.targets import everything

FLAGS = str(everything("8k"))
SEEDS = dict(own_graphs())
ACCEPTS, REFUSES = Answer("accepts"), Answer("refuses", "some new complaint")


def errors_of(graph):
    return [found for found in verify(to_flatbuffer(graph), FLAGS).diagnostics if found.severity == "error"]


def unsettled(peer, errors, answer, other, graph=None):
    mutant = Mutant(0, "CONV2D", "seed", [], graph or SEEDS["conv2d_FP32"], b"", everything("8k"))
    return settle(disagreements(mutant, peer, errors, answer, other), settled_kinds())[1]


def convolution_with(tensor, shape):
    graph = deepcopy(SEEDS["conv2d_FP32"])
    graph["main"].tensors[tensor].shape = shape
    return graph


def test_every_operator_of_the_version_is_mutated():
    assert sorted(OPERATORS) == sorted(selection("--spec 1.0").target("1.0").spec.operator_names())


@pytest.mark.parametrize("name", SEEDS)
def test_seed_is_valid(name):
    assert errors_of(SEEDS[name]) == []


def test_mutants_repeat_with_their_seed_and_fall_on_both_sides():
    def mutant(number):
        graph = deepcopy(SEEDS["conv2d_FP32"])
        mutate(graph, *list(operators(graph))[-1], Random(number))
        return graph

    statuses = set()
    for number in range(40):
        assert repr(mutant(number)) == repr(mutant(number))
        try:
            statuses.add(verify(to_flatbuffer(mutant(number)), FLAGS).status)
        except UnwritableError:
            continue
    assert statuses == {"pass", "fail"}


@pytest.mark.parametrize("peer", PEERS)
def test_new_refusal_of_a_graph_that_we_accept_is_unsettled(peer):
    assert len(unsettled(peer, [], REFUSES, ACCEPTS)) == 1
    assert unsettled(peer, [], ACCEPTS, ACCEPTS) == []


def test_known_gap_is_settled_only_while_the_other_peer_sides_with_us():
    errors = errors_of(convolution_with("x1", [5, 3, 3, 9]))
    assert [error.rule for error in errors] == ["operator/shape"]
    assert unsettled(VALIDATOR, errors, ACCEPTS, REFUSES) == []
    assert len(unsettled(VALIDATOR, errors, ACCEPTS, ACCEPTS)) == 1
    assert len(unsettled(MODEL, errors, ACCEPTS, REFUSES)) == 1


def test_known_gap_does_not_cover_a_second_error():
    errors = errors_of(convolution_with("x1", [5, 5, 3, 9]))
    assert [found.rule for found in unsettled(VALIDATOR, errors, ACCEPTS, REFUSES)] == ["conv2d/output-size"]


@pytest.mark.parametrize(("condition", "is_settled"), [(0, True), (1, False)])
def test_model_is_excused_only_for_a_branch_that_it_does_not_take(condition, is_settled):
    graph = convolution_with("x1", [5, 5, 3, 2])
    nesting(Site(graph, graph["main"], graph["main"].operators[-1], Random(1)))
    main = graph["main"]
    main.tensors[main.operators[-1].inputs[0]].values = [condition]
    errors = errors_of(graph)
    assert [error.rule for error in errors] == ["conv2d/output-size"]
    assert (unsettled(MODEL, errors, ACCEPTS, REFUSES, graph) == []) == is_settled


@pytest.mark.parametrize("kind", settled_kinds(), ids=lambda kind: kind.name)
def test_settled_kind_names_real_rules_and_has_a_line_in_the_manual(kind, pytestconfig):
    rules = selection("--spec 1.0").target("1.0").rules()
    for pattern in kind.accepts:
        assert any(re.fullmatch(pattern.replace("*", ".*"), rule) for rule in rules), pattern
    assert kind.accepts or kind.message
    sections = (pytestconfig.rootpath / "docs" / "peers.md").read_text().split("\n## ")
    (section,) = [text for text in sections if f"`{kind.peer}`" in text.partition("\n")[0]]
    assert f"\n| {kind.name} |" in section
