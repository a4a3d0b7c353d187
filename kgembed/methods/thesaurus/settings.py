"""What can be chosen about a thesaurus."""

from dataclasses import dataclass

from kgembed.errors import KgembedError
from kgembed.methods.settings import BaseSettings, setting

SPARSE = ("adjusted-okapi", "okapi", "tfidf", "adjusted-tfidf", "dirichlet", "hiemstra", "base", "rerank", "synt")
DENSE = ("lsi", "lda", "random-projection", "word2vec")


@dataclass(frozen=True, kw_only=True)
class Settings(BaseSettings):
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
            raise KgembedError("a corpus has no links to hold out; leave out --holdout")

    @property
    def reach(self) -> int:
        return self.window or (3 if self.weighting == "word2vec" else 2)
