"""The terms and relations that RDF statements describe in OWL, RDFS or SKOS."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import unquote

import pyoxigraph as rdf

from .terms import EQUIVALENT_TO, INSTANCE_OF, IS_A, UNUSED_AXIOMS, Ontology, Term, relation_name

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
DUBLIN_CORE = "http://purl.org/dc/terms/"

_BUILT_IN = (RDF, RDFS, OWL, SKOS, SKOS_XL, OBO_IN_OWL, "http://www.w3.org/2001/XMLSchema#")
_TERM_TYPES = {f"{OWL}Class", f"{RDFS}Class", f"{SKOS}Concept", f"{OWL}NamedIndividual", f"{OWL}DeprecatedClass"}
_HIERARCHIES = {f"{RDFS}subClassOf": IS_A, f"{SKOS}broader": "broader"}
# Where a term has several of these, the first counts.
_LABELS = (f"{SKOS}prefLabel", f"{SKOS_XL}prefLabel", f"{RDFS}label")
_DEFINITIONS = (
    f"{SKOS}definition",
    f"{OBO}IAO_0000115",
    f"{RDFS}comment",
    f"{DUBLIN_CORE}description",
    "http://purl.org/dc/elements/1.1/description",
    f"{SKOS}scopeNote",
)
_SYNONYMS = (
    f"{SKOS}altLabel",
    f"{SKOS}hiddenLabel",
    f"{SKOS_XL}altLabel",
    f"{OBO}IAO_0000118",
    *(f"{OBO_IN_OWL}has{scope}Synonym" for scope in ("", "Exact", "Related", "Broad", "Narrow")),
)
_AT_LEAST = (f"{OWL}minQualifiedCardinality", f"{OWL}qualifiedCardinality")
_OBO_ID = re.compile(rf"{re.escape(OBO)}([A-Za-z]\w*?)_(\w+)")
_BLANK = "_:"

# An IRI, a blank node's id after `_:`, or a literal.
type _Value = str | rdf.Literal


def read_ontology(statements: Iterable[rdf.Quad], lang: str) -> Ontology:
    """Return the classes, concepts and individuals, with labels and definitions in `lang` where they have them."""
    return _Description(statements, lang).ontology()


class _Description:
    """The values of each subject's predicates."""

    def __init__(self, statements: Iterable[rdf.Quad], lang: str) -> None:
        self._lang = lang.lower()
        self._about: defaultdict[str, defaultdict[str, list[_Value]]] = defaultdict(lambda: defaultdict(list))
        for statement in statements:
            subject, predicate, value = _plain(statement.subject), statement.predicate.value, _plain(statement.object)
            if predicate == f"{SKOS}narrower":
                subject, predicate, value = value, f"{SKOS}broader", subject
            self._about[str(subject)][predicate].append(value)

    def ontology(self) -> Ontology:
        ontology, terms = Ontology(), self._terms()
        for iri in terms:
            ontology.terms[_term_id(iri)] = self._term(iri)
            for predicate, values in self._about.get(iri, {}).items():
                for value in (value for value in values if isinstance(value, str)):
                    links = list(self._links(predicate, value, terms))
                    ontology.statements.update((_term_id(iri), name, _term_id(other)) for name, other in links)
                    if not links and (value.startswith(_BLANK) or predicate == f"{OWL}disjointWith"):
                        ontology.report[UNUSED_AXIOMS] += predicate.startswith((OWL, RDFS))
        for iri in sorted(self._about):
            if {f"{OWL}Ontology", f"{SKOS}ConceptScheme"} & set(self._nodes(iri, f"{RDF}type")):
                ontology.version = ontology.version or self._any_text(iri, f"{OWL}versionInfo")
                ontology.licence = ontology.licence or self._any_text(iri, f"{DUBLIN_CORE}license")
        return ontology

    def _terms(self) -> set[str]:
        terms = set()
        for iri, values in self._about.items():
            if not _TERM_TYPES.isdisjoint(self._nodes(iri, f"{RDF}type")) or not values.keys().isdisjoint(_HIERARCHIES):
                terms.add(iri)
            terms.update(other for predicate in _HIERARCHIES for other in self._nodes(iri, predicate))
        terms = set(filter(_is_users_own, terms))
        instances = {iri for iri in self._about if not terms.isdisjoint(self._nodes(iri, f"{RDF}type"))}
        return terms | set(filter(_is_users_own, instances))

    def _term(self, iri: str) -> Term:
        label = self._best_text(iri, _LABELS)
        if not label and not _OBO_ID.fullmatch(iri):
            label = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", _local_name(iri))
        return Term(
            label=label,
            synonyms={text.value.strip() for name in (*_LABELS, *_SYNONYMS) for text in self._texts(iri, name)},
            definition=self._best_text(iri, _DEFINITIONS),
            is_obsolete=self._is_obsolete(iri),
        )

    def _is_obsolete(self, iri: str) -> bool:
        """Thesauri often have a `deprecated` flag of their own in place of OWL's."""
        flags = [predicate for predicate in self._about.get(iri, ()) if predicate.endswith("deprecated")]
        if any(self._any_text(iri, flag).lower() in ("true", "1") for flag in flags):
            return True
        classes = set(self._nodes(iri, f"{RDF}type", f"{RDFS}subClassOf"))
        return not classes.isdisjoint((f"{OWL}DeprecatedClass", f"{OBO_IN_OWL}ObsoleteClass"))

    def _links(self, predicate: str, value: str, terms: set[str]) -> Iterator[tuple[str, str]]:
        """The relation and the other term of each link that one statement about a term makes."""
        if predicate == f"{OWL}equivalentClass" and value in terms:
            yield EQUIVALENT_TO, value
        elif predicate in _HIERARCHIES or (predicate == f"{OWL}equivalentClass" and value.startswith(_BLANK)):
            yield from self._implied(_HIERARCHIES.get(predicate, IS_A), value)
        elif predicate == f"{RDF}type":
            if value in terms or value.startswith(_BLANK):
                yield from self._implied(INSTANCE_OF, value)
        elif value in terms and predicate != f"{OWL}disjointWith":
            yield self._relation(predicate), value

    def _implied(self, relation: str, expression: str) -> Iterator[tuple[str, str]]:
        """The links that follow from a class expression: through intersections and existential restrictions."""
        waiting, seen = [(relation, expression, False)], set()
        while waiting:
            relation, node, is_filler = waiting.pop()
            if _is_users_own(node):
                yield relation, node
            elif node.startswith(_BLANK) and node not in seen:
                seen.add(node)
                parts = self._nodes(node, f"{OWL}intersectionOf", f"{RDF}first", f"{RDF}rest")
                waiting += [(relation, part, is_filler) for part in parts]
                # A restriction inside another is about the filler, and not about the term.
                properties = [] if is_filler else self._nodes(node, f"{OWL}onProperty")
                for property in filter(_is_users_own, properties):
                    waiting += [(self._relation(property), filler, True) for filler in self._fillers(node)]

    def _fillers(self, restriction: str) -> list[str]:
        needs_one = any(self._any_text(restriction, name) not in ("", "0") for name in _AT_LEAST)
        counted = [f"{OWL}onClass"] if needs_one else []
        return self._nodes(restriction, f"{OWL}someValuesFrom", f"{OWL}hasValue", *counted)

    def _relation(self, iri: str) -> str:
        return relation_name(self._best_text(iri, _LABELS) or _local_name(iri))

    def _values(self, subject: str, predicate: str) -> Sequence[_Value]:
        return self._about[subject].get(predicate, ()) if subject in self._about else ()

    def _nodes(self, subject: str, *predicates: str) -> list[str]:
        return [value for name in predicates for value in self._values(subject, name) if isinstance(value, str)]

    def _texts(self, subject: str, predicate: str) -> list[rdf.Literal]:
        """Its literals, and those of the nodes that stand for a label or a note."""
        values = list(self._values(subject, predicate))
        for node in self._nodes(subject, predicate):
            values += [*self._values(node, f"{SKOS_XL}literalForm"), *self._values(node, f"{RDF}value")]
        return [value for value in values if isinstance(value, rdf.Literal)]

    def _best_text(self, subject: str, predicates: Sequence[str]) -> str:
        """A text in the wanted language, or else in none, or else in any."""
        ranked = []
        for position, predicate in enumerate(predicates):
            for text in self._texts(subject, predicate):
                lang = (text.language or "").lower()
                is_foreign = bool(lang) and self._lang not in (lang, lang.partition("-")[0])
                ranked.append((is_foreign, position, lang != self._lang, lang, text.value.strip()))
        return min(ranked)[-1] if ranked else ""

    def _any_text(self, subject: str, predicate: str) -> str:
        values = self._values(subject, predicate)
        return min((value if isinstance(value, str) else value.value for value in values), default="")


def _plain(node: object) -> _Value:
    if isinstance(node, rdf.Literal):
        return node
    return node.value if isinstance(node, rdf.NamedNode) else f"{_BLANK}{node}"


def _is_users_own(node: str) -> bool:
    """Whether a node has an IRI that is no part of the ontology languages, as `owl:Thing` is."""
    return not node.startswith((_BLANK, *_BUILT_IN))


def _term_id(iri: str) -> str:
    """The IRI, or `GO:0008150` for an OBO term, so that both releases of such an ontology have the same ids."""
    obo = _OBO_ID.fullmatch(iri)
    return f"{obo[1]}:{obo[2]}" if obo else iri


def _local_name(iri: str) -> str:
    return unquote(re.split(r"[#/:]", iri.rstrip("#/"))[-1]) or iri
