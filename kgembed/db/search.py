"""Finding the words, synsets or nodes that a text describes."""

from dataclasses import dataclass
from threading import Lock

from kgembed import store
from kgembed.db import catalogue, lookup, model_values, spelling
from kgembed.db.connection import Connection, Row
from kgembed.db.lookup import Found
from kgembed.db.neighbours import nearest
from kgembed.db.node_lookup import Nodes
from kgembed.errors import KgembedError, for_caller, option
from kgembed.model import Model
from kgembed.semantics.texts import UnknownTextError
from kgembed.support.progress import note
from kgembed.text.words import language_tag

_MODELS_KEPT = 2


class SavedModels:
    """The saved files of written models, which stay in memory from one question to the next."""

    def __init__(self) -> None:
        self._by_stamp: dict[str, Model] = {}
        self._lock = Lock()

    def of(self, record: Row) -> Model:
        """Return the saved model whose vectors the database holds under this record.

        Raises:
            KgembedError: If its file is missing, or holds another model.
        """
        key = f"{record['name']} {record['stamp']}"
        with self._lock:
            if key not in self._by_stamp:
                kept = list(self._by_stamp.items())[1 - _MODELS_KEPT :]
                self._by_stamp = dict([*kept, (key, _load(record))])
            return self._by_stamp[key]


def _load(record: Row) -> Model:
    name = record["name"]
    if name not in store.saved_names():
        raise KgembedError(
            f"a text's vector comes from the saved file {store.model_path(name)}; copy it there from the machine that "
            f"trained {name}, or train it again with {option('replace', True)}"
        )
    model = store.load_model(name)
    # While a write over the model is unfinished, both spaces are turned to agree.
    if catalogue.is_settled(record) and model_values.stamp(model) != record["stamp"]:
        write = for_caller(f"`kgembed models write {name} --replace`", f"`db.write({name!r}, replace=True)`")
        raise KgembedError(f"the saved model {name} is not the one in the database; write it with {write}")
    return model


def record_with_senses(db: Connection, name: str | None) -> Row:
    """Return the record of the named model, or else of the last written one with synsets, or else of the last."""
    with_synsets = [each for each, record in catalogue.models(db).items() if "Synset" in record.get("labels", ())]
    return catalogue.complete_model(db, name or (with_synsets[-1] if with_synsets else None))


@dataclass(frozen=True, kw_only=True)
class Search:
    """One search. The attributes are the arguments of `Database.search`."""

    db: Connection
    saved: SavedModels
    text: str
    k: int
    lang: str | None = None
    to_lang: str | None = None
    to_label: str | None = None
    pos: spelling.Names = ()

    def run(self, name: str | None) -> list[Row]:
        """Return what the named model finds, or else the last written one that can answer."""
        if self.k < 1:
            raise KgembedError(f"{for_caller('-k', '`k`')} must be at least 1")
        refusals: list[KgembedError] = []
        for record in lookup.candidates(self.db, name, needs_vectors=True):
            try:
                model = self._model_of(record)
                rows = self._among_senses(record, model) if model.inventory else self._by_index(record, model)
            except (_Unsuitable, UnknownTextError) as refusal:
                refusals.append(refusal)
                continue
            lookup.refuse_if_changed(self.db, record)
            if name is None:
                note(f"Using the model {record['name']}")
            for typed, words in model.texts(self.lang).guesses(self.text).items():
                note(f"Reading {typed!r} as {' + '.join(map(repr, words))}")
            return rows
        raise next((refusal for refusal in refusals if isinstance(refusal, UnknownTextError)), refusals[0])

    def _model_of(self, record: Row) -> Model:
        try:
            if not record["labels"]:
                raise KgembedError(f"{record['name']} holds neighbour lists, not vectors; choose a dense model")
            if self.to_label:
                Nodes(self.db, record).target(self.to_label)
            for lang in filter(None, (self.lang, self.to_lang)):
                lookup.language_in(record, lang)
        except KgembedError as error:
            raise _Unsuitable(str(error)) from None
        return self.saved.of(record)

    def _among_senses(self, record: Row, model: Model) -> list[Row]:
        """The model ranks the senses, since an index knows nothing of how common they are."""
        wordnet, pos = model.wordnet(self.lang), "".join(spelling.pos_letters(self.pos))
        to_lang = language_tag(self.to_lang) if self.to_lang else wordnet.texts.lang
        synsets = (self.to_label or "").lower() == "synset"
        wanted = self.k
        while True:
            rows = wordnet.search(self.text, wanted, synsets=synsets, to_lang=to_lang, pos=pos)
            names = [row.get("synset", row["word"]) for row in rows]
            found = self.db.run("lookup/definitions", names=names, source=record["host"], model=record["name"])
            current = {row["synset"]: {"definition": row["definition"] or ""} for row in found}
            kept = [row | current[name] for row, name in zip(rows, names, strict=True) if name in current]
            if len(kept) >= self.k or len(rows) < wanted:
                return kept[: self.k]
            wanted *= 4  # some synsets have been deleted

    def _by_index(self, record: Row, model: Model) -> list[Row]:
        vector, nodes = model.embed(self.text, self.lang).tolist(), Nodes(self.db, record)
        targets = [nodes.target(self.to_label)] if self.to_label else nodes.targets
        if catalogue.is_of_words(record):
            targets = targets[:1]
        rows = []
        for target in targets:
            query = Found(target.label, "", None, vector)
            found = nearest(self.db, record, query, self.k, to_lang=self.to_lang or self.lang, pos=self.pos)
            rows += [
                {"word": row.pop("word"), "score": row.pop("cosine"), "label": target.label} | row for row in found
            ]
        distinct = {(row["label"], row["word"]): row for row in rows}  # a node with two labels is in two indexes
        return sorted(distinct.values(), key=lambda row: -row["score"])[: self.k]


class _Unsuitable(KgembedError):
    """A model lacks a label or a language that was asked for, so that another may be tried."""
