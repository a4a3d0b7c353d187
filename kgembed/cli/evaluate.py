"""`kgembed evaluate`."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Annotated

import typer

import kgembed
from kgembed.cli.common import Json, Lang, ModelArgument, group, show
from kgembed.cli.table_options import Columns, Encoding, Header
from kgembed.errors import KgembedError

if TYPE_CHECKING:
    from kgembed.evaluate import Score

app = group("Score a model or a vector file.")
Data = Annotated[list[str] | None, typer.Argument(help="Known sets by name, files or folders.")]
Against = Annotated[str | None, typer.Option(metavar="MODEL", help="Add a paired test of whether this one differs.")]
By = Annotated[str | None, typer.Option(help="Add a breakdown by frequency or by polysemy.")]
Corpus = Annotated[Path | None, typer.Option(help="The text to count words in, for --by frequency.")]


def show_scores(scores: Sequence[Score], as_json: bool) -> None:
    """Print scores as a table, or as JSON."""
    show([score.as_row() for score in scores], as_json)


@app.command()
def similarity(
    model: ModelArgument,
    data: Data = None,
    against: Against = None,
    by: By = None,
    corpus: Corpus = None,
    columns: Columns = None,
    header: Header = None,
    encoding: Encoding = None,
    embed: Annotated[
        bool | None,
        typer.Option(help="Embed the words that the model lacks. [default: if it has senses or an encoder]"),
    ] = None,
    lang: Lang = None,
    as_json: Json = False,
) -> None:
    """Spearman's correlation with people's ratings; by default on the thesis' six sets."""
    scores = kgembed.evaluate.similarity(
        model,
        *data or (),
        against=against,
        by=by,
        corpus=corpus,
        embed=embed,
        lang=lang,
        columns=columns,
        header=header,
        encoding=encoding,
    )
    if len(scores) > 1 and not (as_json or against or by):
        scores.append(kgembed.evaluate.Score("mean", "spearman", fmean(score.value for score in scores)))
    show_scores(scores, as_json)


@app.command()
def lexicon(
    model: ModelArgument,
    data: Data = None,
    pos: Annotated[str | None, typer.Option(help="Of n,v,a,r, or all. [default: n; for your own list, all]")] = None,
    vocab: Annotated[Path | None, typer.Option(help="A file of the only words that take part.")] = None,
    against: Against = None,
    by: By = None,
    corpus: Corpus = None,
    columns: Columns = None,
    header: Header = None,
    encoding: Encoding = None,
    lang: Lang = None,
    as_json: Json = False,
) -> None:
    """Neighbours against a reference: wordnet, moby, wordnet+moby (by default all three) or your own list."""
    from kgembed.word_lists import read_words

    if vocab is None and (columns, header, encoding) != (None, None, None):
        raise KgembedError("--columns, --header and --encoding describe the file in --vocab, and there is none")
    words = read_words(vocab, columns=columns, header=header, encoding=encoding) if vocab else None
    scores = kgembed.evaluate.lexicon(
        model, *data or (), pos=pos, vocab=words, against=against, by=by, corpus=corpus, lang=lang
    )
    show_scores(scores, as_json)


@app.command()
def lexsub(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A model's name, a vector file or .oot answers.")],
    data: Data = None,
    against: Against = None,
    lang: Lang = None,
    as_json: Json = False,
) -> None:
    """Lexical substitution, out-of-ten: SemEval-2007's test set (the default), its trial set or a gold file."""
    show_scores(kgembed.evaluate.lexsub(model, *data or (), against=against, lang=lang), as_json)


@app.command()
def retrieval(
    model: ModelArgument,
    data: Data = None,
    preset: Annotated[str | None, typer.Option(help="`paper` is syn expansion over unstemmed dirichlet.")] = None,
    ranker: Annotated[str | None, typer.Option(help="bm25 or dirichlet. [default: bm25]")] = None,
    stem: Annotated[bool | None, typer.Option(help="Index Snowball stems. [default: stem]")] = None,
    expansion: Annotated[str | None, typer.Option(help="weighted or syn. [default: weighted]")] = None,
    neighbours: Annotated[int | None, typer.Option(help="For each query word. [default: 100; syn 10]")] = None,
    against: Against = None,
    lang: Lang = None,
    as_json: Json = False,
) -> None:
    """Query expansion on TREC, SMART or BEIR collections; by default vaswani, cranfield, cacm and nfcorpus."""
    scores = kgembed.evaluate.retrieval(
        model,
        *data or (),
        preset=preset,
        ranker=ranker,
        stem=stem,
        expansion=expansion,
        neighbours=neighbours,
        against=against,
        lang=lang,
    )
    show_scores(scores, as_json)


@app.command()
def glue(
    model: ModelArgument,
    data: Data = None,
    seeds: Annotated[int, typer.Option(help="How many runs to average.")] = 3,
    seed: Annotated[int, typer.Option(help="The first run's seed.")] = 0,
    baselines: Annotated[bool, typer.Option(help="Score the majority class and random vectors too.")] = True,
    nli: Annotated[
        str | None, typer.Option(help="What trains the diagnostic set's classifier: mnli, sick or a path.")
    ] = None,
    against: Against = None,
    lang: Lang = None,
    as_json: Json = False,
) -> None:
    """A classifier on frozen vectors; by default on cola, sst-2, mrpc, rte, wnli and the diagnostic set."""
    scores = kgembed.evaluate.glue(
        model, *data or (), seeds=seeds, seed=seed, baselines=baselines, nli=nli, against=against, lang=lang
    )
    show_scores(scores, as_json)


@app.command()
def senses(
    model: ModelArgument,
    data: Annotated[list[Path], typer.Argument(help="Files such as ALL.data.xml, with their gold keys beside them.")],
    against: Against = None,
    lang: Lang = None,
    as_json: Json = False,
) -> None:
    """The chosen senses against people's, beside the first sense."""
    show_scores(kgembed.evaluate.senses(model, *data, against=against, lang=lang), as_json)


@app.command()
def descriptions(
    model: ModelArgument,
    data: Annotated[list[Path], typer.Argument(help="Tables of a word and its description.")],
    against: Against = None,
    columns: Columns = None,
    header: Header = None,
    encoding: Encoding = None,
    lang: Lang = None,
    as_json: Json = False,
) -> None:
    """Where each word ranks in a search for its description, beside the plain nearest words."""
    scores = kgembed.evaluate.descriptions(
        model, *data, against=against, lang=lang, columns=columns, header=header, encoding=encoding
    )
    show_scores(scores, as_json)
