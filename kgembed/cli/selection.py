"""The options that select a graph, which `export` and `train` share."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from kgembed.cli.table_options import Encoding, Header
from kgembed.errors import KgembedError, option

if TYPE_CHECKING:
    from kgembed.db.projection_choice import ProjectionOptions
    from kgembed.db.scope import Restrictions
    from kgembed.graph import Graph
    from kgembed.workflows.database import Database


@dataclass(frozen=True, kw_only=True)
class SelectionOptions:
    """The options that choose a graph: sources and restrictions, labels, or a query."""

    graph: Annotated[list[str] | None, Option(help="The source, or a wordnet and norms. [default: wordnet]")] = None
    vocab_size: Annotated[int | None, Option(help="Only this many of the most connected words.")] = None
    keep: Annotated[list[Path] | None, Option(help="A word list or pair file whose words rank first.")] = None
    vocab: Annotated[Path | None, Option(help="Only the words in this file.")] = None
    columns: Annotated[str | None, Option(help="The columns of a --vocab or --keep table, such as word,-")] = None
    header: Header = None
    encoding: Encoding = None
    relations: Annotated[list[str] | None, Option(help="Only these relations: hypernym,synonym")] = None
    pos: Annotated[list[str] | None, Option(help="Only these parts of speech: n,v,a,s,r")] = None
    lang: Annotated[list[str] | None, Option(help="The languages of the words: en,da")] = None
    responses: Annotated[str | None, Option(help="Of association norms: r1 or r123. [default: all]")] = None
    cypher: Annotated[Path | None, Option(help="A file with a query that returns head, relation, tail.")] = None
    label: Annotated[list[str] | None, Option(help="The labels of your own nodes: Movie,Person")] = None
    key: Annotated[list[str] | None, Option(help="Their keys: Movie.title,Person.name [default: unique ones]")] = None
    text: Annotated[list[str] | None, Option(help="Their properties that hold text: title,tagline")] = None
    features: Annotated[list[str] | None, Option(help="Their properties that hold numbers or lists of them.")] = None

    def restrictions(self) -> Restrictions:
        """Return the keywords of `Database.export`, with the word lists read.

        Raises:
            KgembedError: If a list cannot be read, or an option has nothing to apply to.
        """
        if self.cypher:
            raise KgembedError("this command takes no --cypher")
        if self.label:
            raise KgembedError("this command takes no --label")
        if self.key or self.text or self.features:
            raise KgembedError("--key, --text and --features need --label")
        if not (self.vocab or self.keep) and (self.columns or self.encoding or self.header is not None):
            raise KgembedError("--columns, --header and --encoding say how to read a --vocab or --keep file")
        return {
            "vocab_size": self.vocab_size,
            "keep": self._words_in(self.keep) if self.keep else None,
            "vocab": self._words_in([self.vocab]) if self.vocab else None,
            "relations": self.relations,
            "pos": self.pos,
            "lang": self.lang,
            "responses": self.responses,
        }

    def export(self, db: Database, method: str | None = None) -> Graph:
        """Return the selected graph, or with a `method` the graph that it is to train on.

        Raises:
            KgembedError: If the options do not fit each other or what is loaded.
        """
        if self.cypher:
            return self._export_query(db, self.cypher)
        if self.label:
            self._refuse_all_but("label", "relations")
            return db.export_labels(relations=self.relations, **self._projection())
        if method:
            return db.export_for(method, self.graph, **self.restrictions())
        return db.export(self.graph or "wordnet", **self.restrictions())

    def _export_query(self, db: Database, file: Path) -> Graph:
        from kgembed.support.files import read_text

        self._refuse_all_but("cypher", "lang")
        lang, *others = self.lang or ["en"]
        if others or "," in lang:
            raise KgembedError("--cypher takes one --lang")
        return db.export_cypher(read_text(file), lang=lang, **self._projection())

    def _projection(self) -> ProjectionOptions:
        return {"label": self.label, "key": self.key, "text": self.text, "features": self.features}

    def _refuse_all_but(self, main: str, other: str) -> None:
        for name, value in vars(self).items():
            if value is not None and name not in (main, other, *self._projection()):
                raise KgembedError(f"{option(main)} takes no {option(name)}; narrow the graph with a --cypher query")

    def _words_in(self, files: list[Path]) -> list[str]:
        from kgembed.word_lists import read_words

        return read_words(files, columns=self.columns, header=self.header, encoding=self.encoding)


def with_selection(command: Callable[..., None], more: Sequence[inspect.Parameter] = ()) -> Callable[..., None]:
    """Return a command that also takes the selection options, and passes them on as its parameter `selection`.

    Args:
        command: The command's function.
        more: Further options, which it receives as keywords.
    """

    @wraps(command)
    def gathering(**options: Any) -> None:
        selection = SelectionOptions(**{spec.name: options.pop(spec.name) for spec in fields(SelectionOptions)})
        command(selection=selection, **options)

    own = [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for parameter in inspect.signature(command).parameters.values()
        if parameter.name != "selection" and parameter.kind != parameter.VAR_KEYWORD
    ]
    parameters = [*own, *more, *inspect.signature(SelectionOptions).parameters.values()]
    gathering.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gathering.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return gathering
