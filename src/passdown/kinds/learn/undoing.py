"""The rules file as single rules, so that an undo can take out one run's and keep the rest."""

from typing import Any

from passdown.formats import parts
from passdown.formats.document import Document
from passdown.formats.merge_values import ABSENT
from passdown.formats.parts import Name, Parts
from passdown.kinds.learn.kind import LOG, RULES
from passdown.kinds.learn.rules import Rule, bullets, with_rule


def _located(document: Document) -> dict[Name, Any]:
    found = bullets(document)
    return parts.numbered("rule", ((parts.fingerprint(" ".join(r)), (n, r)) for n, r in found))


def rule_parts(document: Document) -> dict[Name, Any]:
    return {name: "\n".join(rule) for name, (_, rule) in _located(document).items()}


def with_rule_parts(document: Document, changes: Parts) -> Document:
    located = _located(document)
    gone = {located[name][0] for name, value in changes.items() if value is ABSENT}
    for number, rule in reversed(located.values()):
        if rule.under and number not in gone:  # its label stays, whoever wrote that
            labels = (n for n, r in located.values() if n < number and not r.under)
            gone.discard(max(labels, default=-1))
    lines = [line for number, line in enumerate(document.body_lines) if number not in gone]
    document = document.with_body("".join(lines))
    for value in (value for value in changes.values() if value is not ABSENT):
        document = with_rule(document, Rule(*value.split("\n")))
    return document


PARTS = {RULES.name: rule_parts}
# Half of a log would pass for a hand-written one, so it stays whole until `settle` writes it anew.
WITH_PARTS = {RULES.name: with_rule_parts, LOG.name: lambda log, _: log}
