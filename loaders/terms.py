"""An ontology's terms and statements, whatever its file format, and the source that they make."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from kgembed.source import Source, columns

IS_A = "is_a"
INSTANCE_OF = "instance_of"
EQUIVALENT_TO = "equivalent_to"
UNUSED_AXIOMS = "left out: axioms that link no two terms"


@dataclass
class Term:
    """What an ontology says about one term, apart from its relations."""

    label: str = ""
    synonyms: set[str] = field(default_factory=set)
    definition: str = ""
    is_obsolete: bool = False


@dataclass
class Ontology:
    """What a parser has found.

    Attributes:
        terms: The terms by their ids.
        statements: Rows of a term's id, a relation and another id, which the file need not define.
        version: The release that the file names.
        licence: The licence that the file names.
        report: Counts of what was left out, by the reason.
    """

    terms: defaultdict[str, Term] = field(default_factory=lambda: defaultdict(Term))
    statements: set[tuple[str, str, str]] = field(default_factory=set)
    version: str = ""
    licence: str = ""
    report: Counter[str] = field(default_factory=Counter)

    def as_source(self) -> Source:
        """Return the terms as entities and the statements as triples, without any obsolete term."""
        obsolete = {key for key, term in self.terms.items() if term.is_obsolete}
        statements = sorted(row for row in self.statements if obsolete.isdisjoint(row[::2]) and row[0] != row[2])
        entities = [
            (key, term.label or None, sorted(term.synonyms - {term.label, ""}) or None, term.definition or None)
            for key, term in sorted(self.terms.items())
            if key not in obsolete
        ]
        report = Counter({"terms": len(entities), "left out: obsolete terms": len(obsolete)}) + self.report
        report["terms that are referred to but not defined"] = len({row[2] for row in statements} - self.terms.keys())
        return Source(
            "triples",
            version=self.version,
            licence=self.licence,
            entities=columns("name title synonyms text", entities),
            triples=columns("head relation tail weight split", [(*row, 1.0, "train") for row in statements]),
            report=dict(+report),
        )


def relation_name(label: str) -> str:
    """Return a relation's label as it is typed in options: `part of` gives `part_of`."""
    return re.sub(r"\s+", "_", label.strip())
