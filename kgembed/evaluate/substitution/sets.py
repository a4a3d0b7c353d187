"""The files of SemEval-2007's lexical substitution task, and its out-of-ten scoring (McCarthy and Navigli 2007).

The scoring keeps the official script's oddities, so that figures compare with published ones.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import regex

from kgembed.errors import KgembedError
from kgembed.evaluate.common.datasets import GITHUB, KnownFile, known_name, set_name
from kgembed.support.files import Readable, StrPath, files_in, open_binary, read_text
from kgembed.support.progress import note

GUESSES = 10
_TASK = f"{GITHUB}/gaurav324/English-Lexicalized-Text-Substituion/6ee1673c1b4cff08a7bdcf78fbcad5821e79ba48/TaskTestData"
KNOWN = {
    "test": KnownFile(
        "lexsub/key/gold", f"{_TASK}/key/gold", "4e27e4abac4e60b09547bbffeef10d0ba00c71118a2cbee76985aa604f06088b"
    ),
    "trial": KnownFile(
        "lexsub/trial/gold.trial",
        f"{_TASK}/trial/gold.trial",
        "8e5e4e2c2a6f89dceec751af507eab81653fc7dac078897e4a1b419580fd994e",
    ),
}
_LINE = re.compile(r"\s*(?P<target>\S.*?)\s+(?P<id>\S+)\s+(?P<mark>:::?)(?:\s(?P<rest>.*))?")
# The official script's pattern, in `regex` so that combining marks are part of a word.
_RESPONSE = regex.compile(r"(\w[\w'\s-]+) (\d{1,9})")


@dataclass(frozen=True)
class Item:
    """A word in one sentence, and how many people gave each substitute, most first."""

    word: str
    pos: str
    counts: dict[str, int]

    @property
    def mode(self) -> str | None:
        """The substitute that more people gave than any other."""
        (first, most), *others = self.counts.items()
        return None if any(count == most for _, count in others) else first

    def credit(self, guesses: Sequence[str]) -> tuple[float, bool]:
        """Return the share of people's responses that the first ten guesses match, and whether they hold the mode."""
        spelled = [spelling(guess) for guess in guesses[:GUESSES]]
        counts = self.counts | {word.replace("-", " "): count for word, count in self.counts.items() if "-" in word}
        return sum(counts.get(guess, 0) for guess in spelled) / sum(self.counts.values()), self.mode in spelled


@dataclass(frozen=True)
class Gold:
    """A named set of items, by their identifiers."""

    name: str
    items: dict[str, Item]


def spelling(guess: str) -> str:
    """Return a guess as the official scorer compares it."""
    return re.sub(r"^non[\s-]", "non", guess).replace("-", " ").replace("'", "", 1)


def gold_sets(*data: StrPath) -> list[Gold]:
    """Return `test`, `trial`, gold files, or the gold files in folders. A file of sentences stands for its gold file.

    Raises:
        KgembedError: If an argument leads to no gold file.
    """
    found = []
    for item in data or ["test"]:
        path = Path(item)
        if name := known_name(item, KNOWN):
            found.append(read_gold(KNOWN[name].fetch(), name))
            continue
        with files_in(path) as files:
            is_named_gold = files == [path] and not _xml(files)
            sets = [read_gold(file) for file in files if is_named_gold or _is_gold(file)]
            if not sets:
                sets = [gold for file in _xml(files) for gold in _gold_for(file)]
        if not sets:
            raise KgembedError(f"{path} leads to no gold file, with lines such as `bright.a 1 :: clever 3;smart 1;`")
        found += sets
    return found


def read_gold(file: Readable, name: str = "") -> Gold:
    """Return the items of a gold file that have two or more responses, not counting proper names.

    Raises:
        KgembedError: If a line is not of the form `bright.a 1 :: clever 3;smart 1;`, or no item is left.
    """
    items = {}
    for line_number, target, identifier, rest in _lines(file, "::", "bright.a 1 :: clever 3;smart 1;"):
        # `bar.n.v` is a verb that was sampled as a noun.
        if not (parts := re.fullmatch(r"(.+?)(?:\.([nvarj])){1,2}", target, re.IGNORECASE)):
            raise KgembedError(f"{file}, line {line_number}: the word must end in .n, .v, .a or .r")
        responses = [response for response in rest.split(";") if response.strip()]
        if not all(re.search(r"\S\s+\d{1,9}\s*$", response) for response in responses):
            raise KgembedError(f"{file}, line {line_number}: a substitute has no count, as in `clever 3;`")
        # `pn` marks a name. The official script drops any response with those letters, `sharpness` too.
        responses = [response for response in responses if "pn" not in response]
        matches = filter(None, map(_RESPONSE.search, responses))
        counts = {match[1].replace("'", "", 1): int(match[2]) for match in matches}
        if sum(counts.values()) and (len(responses) > 1 or sum(counts.values()) > 1):
            ordered = dict(sorted(counts.items(), key=lambda response: -response[1]))
            items[identifier] = Item(parts[1], parts[2].lower().replace("j", "a"), ordered)
    if not items:
        raise KgembedError(f"{file} has no item with two or more responses")
    return Gold(name or _gold_name(file), items)


def read_answers(file: Readable) -> dict[str, list[str]]:
    """Return a system's guesses for each item. Of an item's several lines, the first counts.

    Raises:
        KgembedError: If a line is not of the form `bright.a 1 ::: clever;smart`.
    """
    answers: dict[str, list[str]] = {}
    for _, _, identifier, rest in _lines(file, ":::", "bright.a 1 ::: clever;smart"):
        answers.setdefault(identifier, rest.rstrip(";").split(";") if rest.strip() else [])
    guesses = [guess for each in answers.values() for guess in each]
    if odd := sum(guess != guess.strip() or "," in guess or "\t" in guess for guess in guesses):
        note(
            f"{file}: {odd:,} guesses have commas, tabs or outer spaces and match nothing; join guesses with `;` alone"
        )
    return answers


def _lines(file: Readable, mark: str, example: str) -> Iterator[tuple[int, str, str, str]]:
    for line_number, line in enumerate(read_text(file).split("\n"), 1):
        if line.strip():
            if not (match := _LINE.fullmatch(line)) or match["mark"] != mark:
                raise KgembedError(f"{file}, line {line_number}: is not of the form `{example}`")
            yield line_number, match["target"], match["id"], match["rest"] or ""


def _gold_name(file: Readable) -> str:
    return {"gold": "test", "gold.trial": "trial"}.get(file.name) or set_name(Path(file.name))


def _is_gold(file: Readable) -> bool:
    """The multiword task's key has the same form, and only its name tells it apart."""
    with open_binary(file) as stream:
        return not file.name.startswith("mw") and bool(re.search(rb"\d[ \t]+::[ \t]+[^;\n]+ \d+;", stream.read(4096)))


def _xml(files: list[Readable]) -> list[Readable]:
    return [file for file in files if file.name.lower().endswith(".xml")]


def _gold_for(sentences: Readable) -> list[Gold]:
    """The gold files for these sentences, from their own folder or from `key` beside it, as the task ships them."""
    identifiers = set(re.findall(r"""<instance\s+id=["']([^"']+)""", read_text(sentences)))
    folder = Path(str(sentences)).resolve().parent
    near = [file for place in (folder, folder.parent / "key") for file in sorted(place.glob("*")) if file.is_file()]
    return [gold for gold in map(read_gold, filter(_is_gold, near)) if gold.items.keys() <= identifiers]
