"""Builds one definition of an operator from its templates, its versions' files and users' files."""

from __future__ import annotations

from .language.names import scope_key
from .specification import Specification
from .tables import Table

_OVERLAID_KEYS = ("inputs", "attributes", "outputs", "parameters", "let", "limits", "example")


def merge(layers: list[Table], specification: Specification, is_lenient: bool = False) -> Table:
    """Merges an operator's layers into one definition. Each layer states only what differs from those before it.

    A lenient merge ignores an `amends` or a `drop` of a missing check, since the file may be for another version. The
    result has the origin of each layer under `layers`.
    """
    merged = Table()
    layers = _with_templates(layers, specification, set())
    for layer in layers:
        layer = _with_own_let(layer)
        before, merged = merged, merged.overlaid(layer)
        for key in _OVERLAID_KEYS:
            if isinstance(layer.get(key), Table) and isinstance(before.get(key, Table()), Table):
                merged[key] = before.table(key).overlaid(layer[key])
        merged["fixes"] = _merge_fixes(before.table("fixes"), layer.table("fixes"))
        merged["types"] = [*merged.get("types", ()), *layer.get("more_types", ())]
        merged["checks"] = _merge_checks(before.get("checks", []), layer, is_lenient)
    merged["layers"] = [layer.origin for layer in layers]
    return merged


def _with_templates(layers: list[Table], specification: Specification, seen: set[str]) -> list[Table]:
    """Puts each template, in all its versions, before every file that extends it, and in that file's namespace."""
    templates: list[Table] = []
    for layer in layers:
        for name in layer.items_of("extends"):
            if name not in seen:
                seen.add(name)
                found, namespace = specification.template_layers(name, layer), layer.origin.namespace
                found = [_borrowed(template, namespace) for template in found] if namespace else found
                templates += _with_templates(found, specification, seen)
    return [*templates, *layers]


def _borrowed(template: Table, namespace: int) -> Table:
    """Returns a copy of a template for a user's operator: in the user's namespace, and without shipped fixes.

    Those fixes are written for TOSA's operators, and need not be right for the user's.
    """
    template = template.in_namespace(namespace)
    if template.origin.is_shipped:
        template.pop("fixes", None)
    return template


def _with_own_let(layer: Table) -> Table:
    """Keys a layer's `let` by its namespace, so that it replaces only that namespace's definitions."""
    namespace, written = layer.origin.namespace, layer.table("let")
    if not namespace or not written:
        return layer
    let = Table(written.origin)
    for name, source in written.items():
        let[scope_key(name, namespace)], let.origins[scope_key(name, namespace)] = source, written.where(name)
    return layer.with_value("let", let)


def _merge_fixes(inherited: Table, changes: Table) -> Table:
    """Adds a layer's fixes to the inherited ones.

    A fix with the name of an inherited one changes the keys that it gives.
    """
    fixes = inherited.overlaid(changes)
    for name in fixes.keys() & inherited.keys() & changes.keys():
        fixes[name] = inherited[name].overlaid(changes[name])
    return fixes


def _not_after(check: Table, dropped: str) -> Table:
    """Takes a dropped check out of another's `after`."""
    return check.with_value("after", [name for name in check.items_of("after") if name != dropped])


def _merge_checks(inherited: list[Table], layer: Table, is_lenient: bool) -> list[Table]:
    """Applies a layer's `drop`, then its checks. An entry that `amends` a check changes the keys that it gives."""
    checks = list(inherited)

    def find(name: str) -> int | None:
        return next((index for index in reversed(range(len(checks))) if checks[index]["id"] == name), None)

    for name in layer.items_of("drop"):
        if (index := find(name)) is not None:
            checks[index:] = [_not_after(check, name) for check in checks[index + 1 :]]
        elif not is_lenient:
            raise layer.error("drop", f"there is no check called `{name}` to drop")
    for check in layer.get("checks", ()):
        if "amends" not in check:
            checks.append(check)
        elif (index := find(check["amends"])) is not None:
            checks[index] = checks[index].overlaid(check)
        elif not is_lenient:
            raise check.error("amends", f"there is no check called `{check['amends']}` to amend")
    return checks
