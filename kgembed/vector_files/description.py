"""What kgembed records about an exported file, so that it reads back as it was written."""

from typing import Self

from pydantic import BaseModel, Field, ValidationError

from kgembed.errors import KgembedError
from kgembed.support.provenance import SourceRecord


class Description(BaseModel):
    """It is stored as JSON: in an .npz or .parquet file under the name `kgembed`, and beside a word2vec file.

    Attributes:
        labels: The labels of the nodes, such as `word`.
        langs: The languages of the words.
        licence: The terms of the data that the vectors were made from.
        node_label: The label of the user's own nodes that the keys stand for, if any.
        node_key: The property of those nodes that holds the keys.
        entity_sources: The loaded triples that the entities belong to, which an import writes the vectors to.
        keys: The true keys, where the format has changed them.
    """

    labels: list[str] = Field(min_length=1)
    langs: tuple[str, ...] = Field(default=("en",), min_length=1)
    licence: str = ""
    node_label: str | None = None
    node_key: str | None = None
    entity_sources: tuple[SourceRecord, ...] = ()
    keys: list[str] = []

    @classmethod
    def parse(cls, text: str | bytes, file: object) -> Self:
        """Return the description in this JSON.

        Raises:
            KgembedError: If it is not one. The message names `file`.
        """
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            raise KgembedError(f"kgembed's description in {file} is damaged; export the vectors again") from error
