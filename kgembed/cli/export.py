"""`kgembed export`."""

from pathlib import Path
from typing import Annotated

import typer

from kgembed.cli.common import Lang, ModelArgument, Output, database, group
from kgembed.cli.selection import SelectionOptions, with_selection
from kgembed.cli.table_options import Columns, Encoding, Header
from kgembed.cli.text import SavedModel
from kgembed.support.progress import note

app = group("Write a selection of a graph, or a model's vectors, to a file.")
Split = Annotated[str, typer.Option(help="Of a source with splits: train, valid, test or all.")]


@app.command()
@with_selection
def vocabulary(selection: SelectionOptions, output: Output) -> None:
    """One word to a line: those to keep, then the most connected."""
    with database() as db:
        words = db.vocabulary(selection.graph or "wordnet", **selection.restrictions())
    from kgembed.graph_files import write_vocabulary

    write_vocabulary(words, output)
    note(f"Wrote {len(words):,} words to {output}")


@app.command()
@with_selection
def triples(selection: SelectionOptions, output: Output, split: Split = "train") -> None:
    """Head, relation and tail, tab-separated, as PyKEEN reads them."""
    with database() as db:
        graph = selection.export(db)
    from kgembed.graph_files import write_triples

    note(f"Wrote {write_triples(graph, output, split):,} triples to {output}")


@app.command()
@with_selection
def edges(selection: SelectionOptions, output: Output, split: Split = "train") -> None:
    """Head, tail and weight, tab-separated, summed over the relations."""
    with database() as db:
        graph = selection.export(db)
    from kgembed.graph_files import write_edges

    note(f"Wrote {write_edges(graph, output, split):,} edges to {output}")


@app.command()
@with_selection
def walks(
    selection: SelectionOptions,
    output: Output,
    walks: Annotated[int | None, typer.Option(help="How many. By default as many as `train rw` takes.")] = None,
    glosses: Annotated[bool, typer.Option("--glosses", help="Also follow links from definitions.")] = False,
    continuation: Annotated[float | None, typer.Option(help="The chance that a walk goes on.")] = None,
    preset: Annotated[str | None, typer.Option(help="`thesis` gives the thesis' 70 million walks.")] = None,
    seed: int = 0,
) -> None:
    """The walks that `train rw` trains on, one to a line, with underscores inside words."""
    with database() as db:
        graph = selection.export(db)
    from kgembed.methods.rw import write_walks

    options = {"walks": walks, "glosses": glosses, "continuation": continuation, "seed": seed}
    note(f"Wrote {write_walks(graph, output, preset, **options):,} walks to {output}")


@app.command()
def vectors(
    model: ModelArgument,
    output: Output,
    kind: Annotated[str | None, typer.Option(help="`synset` for a model's synset vectors.")] = None,
) -> None:
    """A model's vectors as .txt or .bin (word2vec), .npz or .parquet."""
    from kgembed.store import load_model
    from kgembed.vector_files import write_vectors

    loaded = load_model(model)
    write_vectors(loaded, output, kind=kind)
    chosen = loaded.spaces[kind] if kind else loaded.vectors
    note(f"Wrote {len(chosen):,} vectors to {output}" + (f" ({loaded.licence})" if loaded.licence else ""))


@app.command()
def synonyms(
    vocab: Annotated[list[Path], typer.Option(help="A file of the words to find synonyms for.")],
    output: Output,
    model: SavedModel = None,
    only_listed: Annotated[bool, typer.Option("--only-listed", help="Add no word from outside the list.")] = False,
    lang: Lang = None,
    columns: Columns = None,
    header: Header = None,
    encoding: Encoding = None,
) -> None:
    """A synonyms file for Solr or Elasticsearch, in the senses that your word list suggests."""
    from kgembed import store
    from kgembed.synonym_files import write_synonyms
    from kgembed.word_lists import read_words

    words = read_words(vocab, columns=columns, header=header, encoding=encoding)
    name = model or store.latest_name(with_senses=True)
    note(f"Wrote {write_synonyms(name, words, output, only_listed=only_listed, lang=lang):,} rules to {output}")
