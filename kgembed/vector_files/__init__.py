"""Vector files that other tools can read and write: word2vec and GloVe text, word2vec binary, npz and parquet."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kgembed.errors import KgembedError, check_choice, option
from kgembed.labels import ENTITY, SYNSET, WORD, main_labels, qualified_key
from kgembed.model import Model
from kgembed.support.files import StrPath, plain_name, replacing
from kgembed.support.progress import note
from kgembed.support.provenance import Selection, SourceRecord, checksum_of
from kgembed.text.words import language_tag, normalise, split_key, word_key
from kgembed.vector_files.description import Description
from kgembed.vector_files.formats import SUFFIXES, WORD2VEC_SUFFIXES, Contents, read_file, word2vec_keys, write_file
from kgembed.vectors import Vectors

__all__ = ["read_vectors", "word2vec_keys", "write_vectors"]

_CONCEPTNET_KEY = re.compile(r"/c/(?P<lang>[^/]+)/(?P<word>.+)")
_TAGGED_KEY = re.compile(r"(?P<word>.+)@(?P<lang>[a-z]{2,3}(-\w+)*)")

type _Word = tuple[str, str]  # a name and its language


def write_vectors(vectors: Model | Vectors, path: StrPath, *, kind: str | None = None) -> None:
    """Write vectors in the format that the suffix names: .txt, .vec or .bin (word2vec), .npz or .parquet.

    `read_vectors` gives the same keys and numbers back. An .npz or .parquet file holds the model's licence, languages
    and labels. word2vec's formats have no room for those, nor for spaces in a key, so where the keys alone would be
    misread, a small file named like `vectors.txt.kgembed.json` is written beside them.

    Args:
        vectors: A model, or bare vectors, which have no licence to pass on.
        path: The file to write.
        kind: One of a model's labels, such as `synset`, to write in place of `model.vectors`.

    Raises:
        KgembedError: If the suffix or the kind is unknown, the model has no vectors, or word2vec's formats cannot
            tell two keys apart.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    check_choice("vector file suffix", suffix, SUFFIXES)
    model = vectors if isinstance(vectors, Model) else _as_model(vectors)
    if kind:
        check_choice(option("kind"), kind, list(model.spaces))
    chosen = model.spaces[kind] if kind else model.vectors
    description = _describe(model, [kind] if kind else main_labels(model.spaces))
    write_file(chosen, description, path)

    if suffix in WORD2VEC_SUFFIXES and path.is_file():
        if description.labels == [WORD] and _languages_if_read_as_words(chosen.keys) == model.langs:
            _companion(path).unlink(missing_ok=True)
        else:
            with replacing(_companion(path)) as stream:
                stream.write(description.model_copy(update={"keys": chosen.keys}).model_dump_json().encode())
            note(f"Keep {_companion(path).name} beside {path.name}: it tells kgembed how to read the keys back")


def read_vectors(path: StrPath, *, lang: str | Sequence[str] | None = None, limit: int | None = None) -> Model:
    """Read a vector file as a model. Zero vectors are left out, since they have no cosine.

    A file that kgembed wrote keeps its keys, labels, languages and licence. Any other file is taken to hold words.
    Their keys take their normal spelling, and where several then meet, the one already in lower case wins, or else
    the first.

    Args:
        path: A file in one of the formats of `write_vectors`, or GloVe's. It may be compressed, or alone in a zip.
        lang: The language of plain keys, or those to pick from keys such as `/c/da/hund` and `hund@da`. Giving it
            also has a file of entities read as words.
        limit: How many vectors to read from the start of the file, if not all.

    Returns:
        A model with the file's name and the method `import`.

    Raises:
        KgembedError: If the file is damaged or too large, or has no vector in the languages asked for.
    """
    path = Path(path)
    if limit is not None and limit < 1:
        raise KgembedError(f"{option('limit')} must be at least 1, not {limit}")
    wanted = tuple(map(language_tag, lang.split(",") if isinstance(lang, str) else lang or ()))
    contents = _with_companion(read_file(path, limit), path)
    description = contents.description or Description(labels=[WORD])

    if wanted or description.labels == [WORD]:
        vectors, langs = _word_vectors(contents, wanted, path)
        spaces = {WORD: vectors}
    else:
        spaces, langs = _node_vectors(contents, description, path), description.langs
    keys = [key for space in spaces.values() for key in space.keys]
    if left_out := len(contents.keys) - len(keys):
        note(f"{path}: left out {left_out:,} zero vectors, repeated words or other languages")

    numbers = hashlib.sha256()
    for space in spaces.values():
        numbers.update(space.matrix.data)
    checksum = checksum_of([keys, langs, numbers.hexdigest()])
    sources = [SourceRecord(path.name, "vectors", checksum, licence=description.licence)]
    selection = Selection(langs=langs)
    if not wanted:  # the vectors go back to the nodes that they came from
        selection = Selection(langs=langs, label=description.node_label, key=description.node_key)
        sources += description.entity_sources
    return Model(
        spaces=spaces,
        name=path.name,
        method="import",
        sources=tuple(sources),
        selection=selection,
        fingerprint=checksum,
    )


def _as_model(vectors: Vectors) -> Model:
    """Bare vectors count as words if all their keys are spelled as words are, and as entities otherwise."""
    if langs := _languages_if_read_as_words(vectors.keys):
        return Model({WORD: vectors}, selection=Selection(langs=langs))
    return Model({ENTITY: vectors})


def _describe(model: Model, labels: list[str]) -> Description:
    if labels == [SYNSET]:  # without their words, synsets are entities like any other
        return Description(labels=[ENTITY], licence=model.licence)
    return Description(
        labels=labels,
        langs=model.langs,
        licence=model.licence,
        node_label=model.selection.label,
        node_key=model.selection.key,
        entity_sources=tuple(source for source in model.sources if source.kind == "triples"),
    )


def _companion(path: Path) -> Path:
    """Where the description of a word2vec file lies. It stays there if the file is compressed later."""
    name = path.name if plain_name(path) == path.name.lower() else path.stem
    return path.with_name(f"{name}.kgembed.json")


def _with_companion(contents: Contents, path: Path) -> Contents:
    companion = _companion(path)
    if not companion.is_file():
        return contents
    description = Description.parse(companion.read_bytes(), companion)
    keys = description.keys[: len(contents.keys)]
    if word2vec_keys(keys) != contents.keys:
        raise KgembedError(f"{companion} lists other keys than {path.name} has; delete it to read those as words")
    return Contents(keys, contents.matrix, description)


def _languages_if_read_as_words(keys: list[str]) -> tuple[str, ...] | None:
    """The languages that these keys would be given in an undescribed file, or None if a key would not survive it."""
    words, langs = _guess_words([re.sub(r"\s", "_", key) for key in keys], ())
    read_back = [word_key(normalise(name), lang, langs) for name, lang in words]
    return langs if read_back == keys else None


def _guess_words(keys: list[str], wanted: tuple[str, ...]) -> tuple[list[_Word], tuple[str, ...]]:
    """The word in each key of another tool's file, and the languages to keep."""
    for pattern in (_CONCEPTNET_KEY, _TAGGED_KEY):
        if keys and all(map(pattern.fullmatch, keys)):
            words = [(match["word"], match["lang"]) for match in map(pattern.fullmatch, keys) if match]
            present = sorted({lang for _, lang in words}, key=lambda lang: (lang != "en", lang))
            if pattern is _CONCEPTNET_KEY:
                present = present[:1]  # Numberbatch has 78 languages, which nobody wants at once without saying so
            return words, wanted or tuple(present)
    langs = wanted[:1] or ("en",)
    return [(key, langs[0]) for key in keys], langs


def _word_vectors(contents: Contents, wanted: tuple[str, ...], path: Path) -> tuple[Vectors, tuple[str, ...]]:
    description = contents.description
    rows = np.flatnonzero(contents.matrix.any(axis=1)).tolist()
    if description and description.labels == [WORD]:
        # `lang` picks among several languages, and renames a single one.
        present = description.langs if len(description.langs) > 1 else wanted[:1] or description.langs
        words = [split_key(key, present) for key in contents.keys]
        langs = tuple(lang for lang in wanted if lang in present) if wanted else present
    else:
        spelled, langs = _guess_words(contents.keys, wanted)
        words = [(normalise(name), lang) for name, lang in spelled]
        rows.sort(key=lambda row: spelled[row][0] != spelled[row][0].lower())  # lower case first, so that it wins

    row_of: dict[str, int] = {}
    for row in rows:
        name, lang = words[row]
        if lang in langs:
            row_of.setdefault(word_key(name, lang, langs), row)
    if not row_of:
        raise KgembedError(f"{path} holds no vectors of {', '.join(wanted or langs)} words")
    keys = sorted(row_of, key=row_of.__getitem__)
    is_whole = len(keys) == len(contents.keys)  # then a copy of the matrix can be spared
    return Vectors(keys, contents.matrix if is_whole else contents.matrix[[row_of[key] for key in keys]]), langs


def _node_vectors(contents: Contents, description: Description, path: Path) -> dict[str, Vectors]:
    """The vectors of each label. Where there are several labels, each key starts with its own."""
    spaces = {}
    nonzero = np.flatnonzero(contents.matrix.any(axis=1)).tolist()
    for label in description.labels:
        prefix = qualified_key(label, "") if len(description.labels) > 1 else ""
        if rows := [row for row in nonzero if contents.keys[row].startswith(prefix)]:
            spaces[label] = Vectors([contents.keys[row].removeprefix(prefix) for row in rows], contents.matrix[rows])
    if not spaces:
        raise KgembedError(f"{path} holds no vector that is not zero")
    return spaces
