"""Renders --explain, --list-rules and --list-profiles."""

from __future__ import annotations

import json
import shlex
import textwrap
from collections.abc import Iterator, Sequence

from ..analysis.operator_view import file_and_line, own_definitions
from ..examples import Example, examples
from ..reports.json import document
from ..reports.style import Style, printable
from ..rulebook.profile_files import shipped_profiles
from ..rulebook.profiles import TargetResolver
from ..rulebook.rules import Rule
from ..settings.selectors import every_rule, find_operator, find_rule
from .arguments import Arguments
from .explain_operator import aligned, explain_operator

_WIDTH = 100
_EXAMPLE_PROFILE = "example.yaml"


def render(arguments: Arguments, resolvers: Sequence[TargetResolver], style: Style) -> Iterator[str]:
    if arguments.explain:
        if "/" not in arguments.explain and (operator := find_operator(arguments.explain, resolvers)):
            return explain_operator(operator, arguments.format, style)
        return _explain(arguments.explain, resolvers, arguments.format, style)
    if arguments.list_rules:
        return _list_rules(resolvers, arguments.format)
    return _list_profiles(arguments.format)


def _explain(rule_id: str, resolvers: Sequence[TargetResolver], format: str, style: Style) -> Iterator[str]:
    rule, target, flags = find_rule(rule_id, resolvers)
    passing, failing = examples(rule, target)
    shown = {title: _example(example, flags) for title, example in (("fails", failing), ("passes", passing)) if example}
    source = file_and_line(rule.definition.where("message"))
    if format == "json":
        yield from document("rules", [{**_fields(rule), "source": source, "examples": shown}])
        return
    yield f"{style.paint(printable(rule.id), 'bold')} ({rule.severity})\n\n"
    yield textwrap.fill(printable(rule.summary), _WIDTH) + "\n\n"
    facts = {"Source": source, "Clause": rule.clause, "Breach": rule.breach}
    facts |= {key.title(): rule.definition.get(key, "") for key in ("when", "each")}
    facts |= {f"Let {name}": text for name, text in own_definitions(rule).items()}
    facts["Require"] = rule.definition.get("require", "")
    # A help with placeholders means little without a graph to fill them.
    facts["Help"] = "" if "{" in (help := rule.definition.get("help", "")) else help
    yield from (f"{name}: {printable(' '.join(str(fact).split()))}\n" for name, fact in facts.items() if fact)
    for title, example in shown.items():
        condition = f" with {example['flags']}" if example["flags"] else ""
        condition += f", which holds {example['profile']}" if example["profile"] else ""
        heading = style.paint(f"This {title}", "pass" if title == "passes" else "error")
        yield f"\n{heading}{printable(condition)}:\n\n"
        yield from (f"    {printable(line)}\n" for line in (example["graph"] or "").splitlines())


def _example(example: Example, flags: str) -> dict[str, str | None]:
    own = shlex.split(example.flags)
    words = own if "--spec" in own and flags.startswith("--spec") else [*shlex.split(flags), *own]
    profile = None
    if example.profile:
        words += ["--profile", _EXAMPLE_PROFILE]
        profile = json.dumps({"format": 1, "extends": "main", **example.profile})
    return {"graph": example.graph, "flags": shlex.join(words), "profile": profile}


def _fields(rule: Rule) -> dict[str, object]:
    return {
        "id": rule.id,
        "severity": rule.severity,
        "breach": rule.breach,
        "op": rule.operator,
        "summary": rule.summary,
        "clause": rule.clause,
    }


def _list_rules(resolvers: Sequence[TargetResolver], format: str) -> Iterator[str]:
    rules = [entry.rule for entry in every_rule(resolvers).values()]
    if format == "json":
        return document("rules", map(_fields, rules))
    return _columns([(rule.id, rule.severity, rule.summary.partition(". ")[0].rstrip(".")) for rule in rules])


def _list_profiles(format: str) -> Iterator[str]:
    profiles = [
        {"name": name, "summary": " ".join(profile.get("summary", "").split()), "aliases": profile.get("aliases", [])}
        for name, profile in shipped_profiles().items()
    ]
    if format == "json":
        return document("profiles", profiles)
    return _columns([(profile["name"], profile["summary"]) for profile in profiles])


def _columns(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    return (printable(line) + "\n" for line in aligned(rows))
