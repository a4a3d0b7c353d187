"""What the server's plan for a query says: its type, the patterns it matches and where its columns come from.

`EXPLAIN` returns a tree of operators without running anything. Each has a line of details, such as `p:Product`,
`(p)-[:IN]->(c)` or `c.id AS tail`, which is more regular than the query's own text.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from kgembed.db.connection import Connection
from kgembed.errors import KgembedError

_NAME = r"(?:`(?:[^`]|``)+`|\w+)"
_NAMES = rf"{_NAME}(?:[|&:]{_NAME})*"
_RELATIONSHIP = re.compile(
    rf"\((?P<left>{_NAME})?(?::(?P<left_labels>{_NAMES}))?[^()]*\)"
    rf"(?P<leftward><?)-(?:\[(?P<variable>{_NAME})?(?::(?P<types>{_NAMES}))?(?P<length>\*)?[^\]]*\])?-(?P<rightward>>?)"
    rf"(?=\((?P<right>{_NAME})?(?::(?P<right_labels>{_NAMES}))?)"
)
_SCANNED_NODE = re.compile(rf"(?:(?:UNIQUE|[A-Z]+ INDEX) |count\( \()?(?P<variable>{_NAME})?(?::(?P<labels>{_NAMES}))?")
_NODE_SCAN = re.compile(r"AllNodesScan|NodeByLabels?Scan|Node(Unique)?Index|NodeCountFromCountStore")
_SAME_VALUE = re.compile(r"(?:toString|toInteger|coalesce|collect|cache\w*|)[(\[](?:DISTINCT )?(.*)[)\]]", re.I)
_PREAMBLE = re.compile(r"(?:\s|//[^\n]*|/\*.*?\*/|CYPHER\b|\d[\d.]*|\w+\s*=\s*\w+|EXPLAIN\b|PROFILE\b)*", re.I | re.S)
_EXPLAIN = "EXPLAIN\n"


@dataclass(frozen=True)
class Link:
    """A relationship that a node must have: of any of these types (or any at all), in this direction."""

    types: tuple[str, ...]
    outgoing: bool
    incoming: bool


@dataclass(frozen=True)
class NodePattern:
    """The nodes that a variable can stand for: those with any of these labels (or any at all), and all these links."""

    labels: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()


@dataclass(frozen=True)
class RelationshipPattern:
    """Relationships of any of these types between nodes with any of these labels. Empty means unrestricted.

    `names_source` says that the query compares the `source` of the relationship or an end with one value.
    """

    left_labels: tuple[str, ...]
    types: tuple[str, ...]
    right_labels: tuple[str, ...]
    names_source: bool


@dataclass(frozen=True)
class Origin:
    """A property of some nodes, from which a column takes its values."""

    nodes: NodePattern
    property: str


@dataclass(frozen=True)
class Operator:
    """One step of a plan, and the steps that feed it."""

    name: str
    details: str
    children: tuple[Operator, ...]


@dataclass(frozen=True)
class _Step:
    """An operator, with all the operators whose conditions hold for the rows that it contributes."""

    operator: Operator
    context: tuple[Operator, ...]

    def children(self) -> Iterator[_Step]:
        for child in self.operator.children:
            yield _Step(child, (*self.context, *_binding(child)))

    def walk(self) -> Iterator[_Step]:
        yield self
        for child in self.children():
            yield from child.walk()

    def conditions(self) -> Iterator[str]:
        for operator in self.context:
            if operator.name == "Filter":
                yield from _split(operator.details, " AND ")
            elif operator.name.startswith("OptionalExpand"):
                yield from _split(operator.details.partition(" WHERE ")[2], " AND ")

    def labels(self, variable: str | None) -> tuple[str, ...]:
        found: list[str] = []
        for condition in self.conditions():
            if (match := re.fullmatch(rf"({_NAME}):({_NAMES})", condition)) and match[1] == variable:
                found += _names(match[2])
        for operator in self.context:
            if variable and (scan := _scan(operator)) and scan["variable"] == variable:
                found += _names(scan["labels"])
        return tuple(dict.fromkeys(found))

    def nodes(self, variable: str | None) -> NodePattern:
        links = []
        for operator in self.context:
            match = None if operator.name.startswith("Optional") else _RELATIONSHIP.match(operator.details)
            if not variable or not match or "*0" in match[0]:
                continue
            to_right, to_left = not match["leftward"], not match["rightward"]
            if match["left"] == variable:
                links.append(Link(_names(match["types"]), outgoing=to_right, incoming=to_left))
            if match["right"] == variable:
                links.append(Link(_names(match["types"]), outgoing=to_left, incoming=to_right))
        return NodePattern(self.labels(variable), tuple(dict.fromkeys(links)))

    def origins(self, expression: str) -> Iterator[Origin]:
        """Follow an expression through aliases and conversions to properties. A computed value has no origin."""
        if re.fullmatch(_NAME, expression):
            for step, definition in self._definitions(expression):
                yield from step.origins(definition)
        elif access := re.fullmatch(rf"({_NAME}|(?:start|end)Node\({_NAME}\))\.({_NAME})", expression):
            owners = [(step, name) for step, name in self._definitions(access[1]) if re.fullmatch(_NAME, name)]
            for step, variable in owners or [(self, access[1])]:
                yield Origin(step.nodes(variable), _names(access[2])[0])
        elif wrapped := _SAME_VALUE.fullmatch(expression):
            for argument in _split(wrapped[1], ", "):
                yield from self.origins(argument)

    def _definitions(self, variable: str) -> Iterator[tuple[_Step, str]]:
        """Each `expression AS variable` nearest below this step, with the step in which to read the expression."""
        for child in self.children():
            items = (item.rpartition(" AS ") for item in _split(child.operator.details, ", "))
            defined = [expression for expression, _, alias in items if expression and alias == variable]
            if defined and defined != [variable]:
                yield child, defined[0]
            else:
                yield from child._definitions(variable)


@dataclass(frozen=True)
class Plan:
    """The server's plan for a query.

    Attributes:
        type: `r` (reads), `rw` or `w` (writes), or `s` (schema, administration and the server's own procedures).
        columns: The names of the columns that the query returns.
        root: The last operator.
    """

    type: str
    columns: tuple[str, ...]
    root: Operator

    def operators(self) -> list[Operator]:
        """Return every operator."""
        return [step.operator for step in self._root_step().walk()]

    def origins(self, column: str) -> list[Origin]:
        """Return the properties whose values a column holds, apart from any that the query computes with."""
        return list(dict.fromkeys(self._root_step().origins(column)))

    def scanned_nodes(self) -> list[NodePattern]:
        """Return the sets of nodes from which the query starts."""
        patterns = []
        for step in self._root_step().walk():
            if scan := _scan(step.operator):
                nodes = step.nodes(scan["variable"])
                patterns.append(NodePattern(nodes.labels or _names(scan["labels"]), nodes.links))
        return list(dict.fromkeys(patterns))

    def relationships(self) -> list[RelationshipPattern]:
        """Return the sets of relationships that the query follows or counts."""
        patterns = []
        for step in self._root_step().walk():
            for match in _RELATIONSHIP.finditer(step.operator.details):
                # The labels at the ends of a longer path say nothing of the relationships inside it.
                left, right = (
                    () if match["length"] else _names(match[f"{end}_labels"]) or step.labels(match[end])
                    for end in ("left", "right")
                )
                comparisons = tuple(f"{match[part]}.source = " for part in ("left", "variable", "right"))
                names_source = any(condition.startswith(comparisons) for condition in step.conditions())
                patterns.append(RelationshipPattern(left, _names(match["types"]), right, names_source))
        return list(dict.fromkeys(patterns))

    def _root_step(self) -> _Step:
        return _Step(self.root, tuple(_binding(self.root)))


def plan_of(db: Connection, query: str, parameters: Mapping[str, Any]) -> Plan:
    """Return the server's plan for a query, which is not run.

    Raises:
        KgembedError: If the server cannot plan it.
    """
    body = statement(query)
    preamble = re.sub(r"(?i)\bPROFILE\b", "EXPLAIN", query.removesuffix(body))  # PROFILE would run it
    try:
        with db.session(write=False) as session:
            result = session.run(_EXPLAIN + preamble + body, dict(parameters))
            columns, summary = tuple(result.keys()), result.consume()
    except KgembedError as error:
        message = re.sub(r"\(line (\d+), column (\d+) \(offset: \d+\)\)", _place, str(error))
        raise KgembedError(message) from error.__cause__
    return Plan(summary.query_type or "", columns, _operator(summary.plan or {}))


def statement(query: str) -> str:
    """Return a query without the comments and options, such as `CYPHER 25` or `PROFILE`, that precede it."""
    return _PREAMBLE.sub("", query, count=1)


def _place(match: re.Match[str]) -> str:
    """A mistake's place in the user's text, which lacks our first line."""
    return f"(line {int(match[1]) - 1}, column {match[2]})"


def _operator(plan: Mapping[str, Any]) -> Operator:
    name = plan.get("operatorType", "").partition("@")[0]
    details = plan.get("args", {}).get("Details") or ""
    return Operator(name, details, tuple(map(_operator, plan.get("children", ()))))


def _binding(operator: Operator) -> Iterator[Operator]:
    """The operator and those below it that every one of its rows has passed."""
    yield operator
    if operator.name.endswith("Union") or operator.name == "Optional":
        return
    has_side_branch = operator.name.endswith(("SemiApply", "RollUpApply", "ConditionalApply", "OuterHashJoin"))
    for child in operator.children[:1] if has_side_branch else operator.children:
        yield from _binding(child)


def _scan(operator: Operator) -> re.Match[str] | None:
    return _SCANNED_NODE.match(operator.details) if _NODE_SCAN.search(operator.name) else None


def _names(text: str | None) -> tuple[str, ...]:
    """The names in an expression such as ``A|`B c` ``, without their quotes."""
    return tuple(name[1:-1].replace("``", "`") if name[0] == "`" else name for name in re.findall(_NAME, text or ""))


def _split(text: str, separator: str) -> list[str]:
    """Split at the separators that lie outside brackets and quotes."""
    parts, depth = [""], 0
    for token in re.findall(rf'`[^`]*`|"(?:[^"\\]|\\.)*"|{re.escape(separator)}|.', text, re.S):
        if token in ("(", "[", "{"):
            depth += 1
        elif token in (")", "]", "}"):
            depth -= 1
        if token == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    return parts
