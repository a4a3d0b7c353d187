"""Ontologies in the OBO format, read with fastobo."""

import re

import fastobo

from .terms import EQUIVALENT_TO, IS_A, UNUSED_AXIOMS, Ontology, relation_name

_LICENCE = re.compile(r"property_value: \S*[:/]license \"?([^\s\"]+)")
_RELATION_OF_TAG = {"is_a": IS_A, "equivalent_to": EQUIVALENT_TO}


def read_obo(text: str) -> Ontology:
    """Return the ontology in the text of an OBO file. Its imports are not followed.

    Raises:
        SyntaxError: With the line at which the text is not OBO.
    """
    document = fastobo.loads(text, threads=1)
    ontology = Ontology()
    for clause in document.header:
        if clause.raw_tag() == "data-version":
            ontology.version = clause.version
        elif licence := _LICENCE.match(str(clause)):
            ontology.licence = licence[1]
    # A relation such as `BFO:0000050` goes by its name.
    names = {
        str(frame.id): relation_name(clause.name)
        for frame in document
        if isinstance(frame, fastobo.typedef.TypedefFrame) and ":" in str(frame.id)
        for clause in frame
        if clause.raw_tag() == "name"
    }
    for frame in document:
        if isinstance(frame, fastobo.term.TermFrame):
            _read_frame(frame, ontology, names)
        ontology.report["left out: instances"] += isinstance(frame, fastobo.instance.InstanceFrame)
    return ontology


def _read_frame(frame: fastobo.term.TermFrame, ontology: Ontology, relation_names: dict[str, str]) -> None:
    key = str(frame.id)
    term = ontology.terms[key]
    for clause in frame:
        match clause.raw_tag():
            case "name":
                term.label = clause.name.strip()
            case "def":
                term.definition = clause.definition.strip()
            case "synonym":
                term.synonyms.add(clause.synonym.desc.strip())
            case "is_obsolete":
                term.is_obsolete = clause.obsolete
            case "relationship" | "intersection_of":
                relation = IS_A if clause.typedef is None else str(clause.typedef)
                ontology.statements.add((key, relation_names.get(relation, relation), str(clause.term)))
            case "union_of" | "disjoint_from":
                ontology.report[UNUSED_AXIOMS] += 1
            case tag if tag in _RELATION_OF_TAG:
                ontology.statements.add((key, _RELATION_OF_TAG[tag], str(clause.term)))
