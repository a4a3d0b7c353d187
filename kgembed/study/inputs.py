"""The files that a study's cells read: exported graphs, a corpus, saved models and evaluation sets."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from kgembed import store
from kgembed.corpora.english import DIGEST, digest_file
from kgembed.errors import KgembedError, for_caller, option
from kgembed.evaluate.common.datasets import KnownFile, KnownFolder, known_name
from kgembed.evaluate.query_expansion import collections as ir_collections
from kgembed.evaluate.reference_lexicons import references as reference_lexicons
from kgembed.evaluate.sentence_tasks import sets as glue_sets
from kgembed.evaluate.substitution import sets as lexsub_sets
from kgembed.evaluate.word_pairs import sets as word_pairs
from kgembed.study.graph_archive import save_graph
from kgembed.study.plan import EvaluationPlan, GraphPlan
from kgembed.support import folders

if TYPE_CHECKING:
    from kgembed.workflows.database import Database

# From a name inside a cell's folder to the file that goes there.
Files = dict[str, Path]

_KNOWN_SETS: dict[str, dict[str, KnownFile | KnownFolder | None]] = {
    "similarity": {**word_pairs.KNOWN},
    "lexicon": {
        name: reference_lexicons.MOBY if "moby" in of else None for name, of in reference_lexicons.KNOWN.items()
    },
    "lexsub": {**lexsub_sets.KNOWN},
    "retrieval": {**ir_collections.KNOWN},
    "glue": {**glue_sets.KNOWN},
    "nli": {"sick": glue_sets.SICK, "mnli": glue_sets.KNOWN["mnli"]},
}
_USE_WORDNET = ("lexicon", "lexsub", "retrieval")
_FILE_OPTIONS = ("nli", "vocab", "corpus")


@dataclass(frozen=True)
class Input:
    """Files for a cell. `arguments` name them as it sees them, and `differs` says how they depart from a paper's."""

    files: Files
    arguments: dict[str, Any] = field(default_factory=dict)
    differs: str = ""


class Inputs:
    """Finds or makes each input. Each method raises a `KgembedError` for what is not to be had.

    Args:
        study_folder: Where relative paths start.
        scratch: A folder for exported graphs.
    """

    def __init__(self, study_folder: Path, scratch: Path) -> None:
        self._folder, self._scratch = study_folder, scratch
        self._db: Database | None = None
        self._graphs = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._db:
            self._db.close()

    def graph(self, plan: GraphPlan) -> Input:
        """Export a graph, and return its file."""
        db = self._database(plan.source)
        keep = [path for item in plan.keep for path in self._word_files(item)]
        vocab = [path for item in plan.vocab for path in self._word_files(item)]
        narrowing = plan.model_dump(include={"vocab_size", "relations", "pos", "lang", "responses"})
        graph = db.export(plan.source, keep=keep, vocab=vocab or None, **narrowing)
        self._graphs += 1
        path = self._scratch / f"graph{self._graphs}.npz"
        save_graph(graph, path)
        ours = graph.sources[-1]
        is_other = plan.paper_version not in (None, ours.version)
        version = f"{ours.name} {ours.version} in place of {plan.paper_version}" if is_other else ""
        return Input({"graph.npz": path}, differs="; ".join(filter(None, [version, plan.differs])))

    def corpus(self, name: str | None, in_the_paper: str) -> Input:
        """Return the files of the corpus at `name`. `in_the_paper` describes the one that the paper used."""
        path = self._own(name) if name else None
        if path is None or not path.exists():
            raise KgembedError(f"there is no corpus; pass {option('corpus')}, with a file or folder of text")
        place = f"corpus/{path.name}"
        differs = f"the corpus is {path.name}, and the paper's is {in_the_paper}" if in_the_paper else ""
        return Input(_files_at(place, path) | self._wordnet(), {"corpus": place}, differs)

    def saved(self, name: str) -> Input:
        """Return the file and the record of a saved model."""
        if name not in store.saved_names():
            call = for_caller(f"`kgembed import FILE --name {name}`", f"`db.import_vectors(path, name={name!r})`")
            raise KgembedError(f"there is no saved model {name}; bring one in with {call}")
        record = store.read_record(name)
        origin = ", ".join(source["name"] for source in record["sources"])
        shape = f"{record['size']:,} words" + (f" of {record['dimension']} dimensions" if record["dimension"] else "")
        return Input({"models/model.npz": store.model_path(name)}, {"record": record}, f"made from {origin}: {shape}")

    def evaluation(self, plan: EvaluationPlan) -> Input:
        """Return an evaluation's data files, and the arguments of its task."""
        files = self._wordnet() if plan.task in _USE_WORDNET or "by" in plan.options else {}

        def place(kind: str, item: str) -> str:
            argument, found = self._data(kind, item, f"own/{len(files)}")
            files.update(found)
            return argument

        options: dict[str, Any] = dict(plan.options)
        data = [place(plan.task, item) for item in plan.data]
        if any("diagnostic" in name for name in files):
            options.setdefault("nli", "sick")
        options |= {name: place(name, str(options[name])) for name in _FILE_OPTIONS if name in options}
        return Input(files, {"data": data, "options": options}, plan.differs)

    def _data(self, kind: str, item: str, own_place: str) -> tuple[str, Files]:
        """What to call a set inside a cell, and its files. A known one goes where KGEMBED_DATA would have it."""
        known, own = _KNOWN_SETS.get(kind, {}), self._own(item)
        if own.is_file() or not (name := _known(item, known)):
            if not own.exists():
                raise KgembedError(f"{item} is neither a known set nor a file or folder beside the study's file")
            return f"{own_place}/{own.name}", _files_at(f"{own_place}/{own.name}", own)
        if (entry := known[name]) is None:
            return name, {}
        path = word_pairs.pair_files(name)[0][1] if kind == "similarity" else entry.fetch()
        return name, _files_at(f"data/{Path(entry.path).with_name(path.name).as_posix()}", path)

    def _word_files(self, item: str) -> list[Path]:
        own = self._own(item)
        return [own] if own.is_file() else [path for _, path in word_pairs.pair_files(own if own.exists() else item)]

    def _own(self, name: str) -> Path:
        """Beside the study's file, or else under KGEMBED_DATA."""
        places = [folder / Path(name).expanduser() for folder in (self._folder, folders.data()) if folder]
        return next((place for place in places if place.exists()), places[0]).resolve()

    def _wordnet(self) -> Files:
        return {f"data/{DIGEST}": digest_file()}

    def _database(self, sources: str) -> Database:
        from kgembed.workflows.database import connect

        self._db = db = self._db or connect()
        if db.server and "wordnet" in sources.replace(" ", "").split(","):
            db.ensure_wordnet()
        return db


def _known(item: str, known: dict[str, Any]) -> str | None:
    try:
        return known_name(item, known)
    except KgembedError:
        return None


def _files_at(place: str, path: Path) -> Files:
    if not path.is_dir():
        return {place: path}
    inner = [file.relative_to(path) for file in sorted(path.rglob("*")) if file.is_file()]
    return {f"{place}/{name.as_posix()}": path / name for name in inner if not name.name.startswith(".")}
