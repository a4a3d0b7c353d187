"""The options that select a graph, which `export` and `train` share."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from kgembed.errors import KgembedError

if TYPE_CHECKING:
    from kgembed.graph import Graph
    from kgembed.workflows.database import Database


@dataclass(frozen=True, kw_only=True)
class SelectionOptions:
    graph: Annotated[list[str] | None, Option(help="The source, or a wordnet and norms. [default: wordnet]")] = None
    vocab_size: Annotated[int | None, Option(help="Only this many of the most connected words.")] = None
    keep: Annotated[list[Path] | None, Option(help="A word list or pair file whose words rank first.")] = None
    vocab: Annotated[Path | None, Option(help="Only the words in this file.")] = None
    relations: Annotated[list[str] | None, Option(help="Only these relations: hypernym,synonym")] = None
    pos: Annotated[list[str] | None, Option(help="Only these parts of speech: n,v,a,r")] = None
    lang: Annotated[list[str] | None, Option(help="The languages of the words: en,da")] = None
    responses: Annotated[str | None, Option(help="Of association norms: r1 or r123. [default: all]")] = None
    cypher: Annotated[Path | None, Option(help="A file with a query that returns head, relation, tail.")] = None
    label: Annotated[str | None, Option(help="With --cypher: the label of the nodes that get vectors.")] = None
    key: Annotated[str | None, Option(help="With --cypher: their property that the query returns.")] = None

    def restrictions(self) -> dict[str, Any]:
        if self.cypher or self.label or self.key:
            raise KgembedError("--label and --key need --cypher, which `export vocabulary` does not take")
        return {name: value for name, value in vars(self).items() if name != "graph" and value is not None}

    def export(self, db: Database, method: str = "") -> Graph:
        if self.cypher is None:
            return db.export(self.graph or db.default_graph(method, self.lang), **self.restrictions())
        from kgembed.support.files import read_text

        for name, value in vars(self).items():
            if value is not None and name not in ("cypher", "label", "key", "lang"):
                raise KgembedError(f"--cypher takes no --{name.replace('_', '-')}; narrow the query itself")
        return db.export_cypher(read_text(self.cypher), label=self.label, key=self.key, lang=(self.lang or ["en"])[0])


def with_selection(command: Callable[..., None], more: Sequence[inspect.Parameter] = ()) -> Callable[..., None]:
    """Give a command the selection options, gathered in its parameter `selection`, and `more` as keywords."""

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
