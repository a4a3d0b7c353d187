"""What can be chosen about a thesaurus."""

from dataclasses import dataclass
from typing import TypedDict

from kgembed.errors import KgembedError, option
from kgembed.methods.settings import BaseSettings, setting

SPARSE = ("adjusted-okapi", "okapi", "tfidf", "adjusted-tfidf", "dirichlet", "hiemstra", "base", "rerank", "synt")
DENSE = ("lsi", "lda", "random-projection", "word2vec")


@dataclass(frozen=True, kw_only=True)
class Settings(BaseSettings):
    """The settings of a thesaurus. `dim` is for the dense weightings only."""

    weighting: str = setting("adjusted-okapi", "The model.", choices=SPARSE + DENSE)
    entries: str = setting("nouns", "Which words get an entry.", choices=("nouns", "all"))
    min_count: int = setting(10, "Occurrences that an entry needs.", low=1)
    window: int | None = setting(None, "Context words on each side. [default: 2; word2vec 3]", low=1, high=20)
    neighbours: int = setting(100, "Neighbours kept for each entry of a sparse thesaurus.", low=1, high=1000)
    k1: float = setting(2.0, "Okapi: how slowly a context's count saturates.")
    b: float | None = setting(None, "Okapi: length normalisation. [default: 0.75; adjusted 1]", high=1)
    k3: float = setting(1000.0, "Okapi: saturation on the query's side.")
    mu: float = setting(25.0, "Dirichlet smoothing.", low=0.001)
    smoothing: float = setting(0.45, "Hiemstra's lambda: the weight of the whole corpus.", low=0.001, high=0.999)
    epochs: int = setting(5, "Passes of word2vec and LDA.", low=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.holdout:
            raise KgembedError(f"a corpus has no links to hold out; leave out {option('holdout')}")

    @property
    def reach(self) -> int:
        """The window, or its default for this weighting."""
        return self.window or (3 if self.weighting == "word2vec" else 2)


class ThesaurusOptions(TypedDict, total=False):
    """The keywords of `train_thesaurus`. All but the first three are fields of `Settings`. None means the default."""

    name: str | None
    lang: str | None
    threads: int | None
    weighting: str | None
    entries: str | None
    min_count: int | None
    window: int | None
    neighbours: int | None
    k1: float | None
    b: float | None
    k3: float | None
    mu: float | None
    smoothing: float | None
    epochs: int | None
    dim: int | None
    seed: int | None
