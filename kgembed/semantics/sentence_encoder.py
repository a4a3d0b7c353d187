"""A pretrained sentence encoder, run by sentence-transformers. Only its weights and settings are read, never code."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple, Self

import numpy as np

from kgembed.errors import KgembedError
from kgembed.numerics.arrays import Floats, Ints, unit_rows
from kgembed.support.provenance import checksum_of

# The files that decide what an encoder does, and the copies for other runtimes, which are not needed.
_SUFFIXES = (".json", ".txt", ".safetensors", ".model")
_OTHER_RUNTIMES = ("onnx", "openvino")
_CARD = "README.md"
_TEXTS_PER_BATCH = {"cpu": 64, "other": 256}


class Span(NamedTuple):
    """The characters from `start` up to `end` in the sentence with this number."""

    sentence: int
    start: int
    end: int


@dataclass(frozen=True)
class EncoderRecord:
    """What a model remembers of the encoder that it was trained with.

    Attributes:
        name: Its name on the Hugging Face Hub, or the full path of its folder.
        revision: The Hub's commit, or empty for a folder.
        checksum: Stands for its weights and settings.
        licence: The licence that its model card states, or empty.
    """

    name: str
    revision: str
    checksum: str
    licence: str


class SentenceEncoder:
    """An encoder whose files are at hand. Its weights are loaded when a text is first encoded."""

    def __init__(self, record: EncoderRecord, folder: Path) -> None:
        self.record, self.folder, self._lock = record, folder, Lock()

    @classmethod
    def open(cls, name: str, revision: str = "") -> Self:
        """Return the encoder in a folder, or that of this name on the Hugging Face Hub, which is downloaded once.

        Args:
            name: A folder or a name. A name without an owner is one of sentence-transformers' own.
            revision: The Hub's commit, by default the latest.

        Raises:
            KgembedError: If the extra `text` is missing, or the encoder cannot be had or has only pickled weights.
        """
        if find_spec("sentence_transformers") is None:
            raise KgembedError(f"the encoder {name} needs the extra `text`; run `pip install 'kgembed[text]'`")
        if not revision and Path(name).is_dir():
            folder = Path(name).resolve()
            name = str(folder)
        else:
            name = name if "/" in name else f"sentence-transformers/{name}"
            folder = _download(name, revision)
            revision = folder.name
        _check_weights(folder, name)
        return cls(EncoderRecord(name, revision, _checksum(folder), _licence(folder)), folder)

    @classmethod
    def reopen(cls, record: EncoderRecord) -> Self:
        """Return the very encoder that a model was trained with.

        Raises:
            KgembedError: As `open` does, or if its folder is gone or has changed.
        """
        if not record.revision and not Path(record.name).is_dir():
            raise KgembedError(f"the model's encoder was in {record.name}, which is gone; put it back, or train again")
        encoder = cls.open(record.name, record.revision)
        if encoder.record.checksum != record.checksum:
            raise KgembedError(f"the encoder {record.name} has changed since the model was trained; train it again")
        return encoder

    def encode(self, texts: Sequence[str]) -> Floats:
        """Return a unit vector for each text, or zeros for one with no letter or digit that the encoder knows."""
        vectors = unit_rows(np.asarray(self._run(texts, "sentence_embedding"), np.float32))
        vectors[[not any(map(str.isalnum, known)) for known in self._known_parts(texts)]] = 0
        return vectors

    def encode_spans(self, sentences: Sequence[str], spans: Sequence[Span]) -> Floats:
        """Return a unit vector for each span: the mean of its tokens' vectors, which depend on their sentence.

        A span gets its sentence's vector if the encoder has no such vectors, or stops reading before the span.
        """
        outputs = self._run(sentences, None)
        offsets = [np.array(each.offsets).reshape(-1, 2) for each in self._tokenizer.encode_batch(list(sentences))]
        vectors = []
        for sentence, start, end in spans:
            output, (starts, ends) = outputs[sentence], offsets[sentence].T
            vector, tokens = output["sentence_embedding"], output.get("token_embeddings")
            if tokens is not None and tokens.shape[1:] == vector.shape:
                inside = np.flatnonzero(((starts < end) & (ends > start))[: len(tokens) - 1])
                vector = tokens[inside.tolist()].mean(dim=0) if len(inside) else vector
            vectors.append(vector.cpu().numpy())
        return unit_rows(np.array(vectors, np.float32))

    def _run(self, texts: Sequence[str], output: str | None) -> Any:
        size = _TEXTS_PER_BATCH.get(self._network.device.type, _TEXTS_PER_BATCH["other"])
        with self._lock:  # its tokenizer cannot serve two threads at once
            return self._network.encode(
                list(texts), prompt="", batch_size=size, output_value=output, show_progress_bar=False
            )

    def lengths(self, texts: Sequence[str]) -> Ints:
        """Return the number of tokens in each text. Texts of one length are encoded together without padding."""
        return np.array([len(tokens) for tokens in self._tokens(texts)], np.int64)

    @property
    def device(self) -> str:
        """Where the encoder runs: on a GPU if torch has one, and otherwise on the `cpu`."""
        return str(self._network.device)

    def _known_parts(self, texts: Sequence[str]) -> list[str]:
        return [self._tokenizer.decode(tokens, skip_special_tokens=True) for tokens in self._tokens(texts)]

    def _tokens(self, texts: Sequence[str]) -> list[list[int]]:
        return [encoding.ids for encoding in self._tokenizer.encode_batch(list(texts))]

    @cached_property
    def _tokenizer(self) -> Any:
        """A copy that neither pads nor cuts. A static encoder has a bare tokenizer, and a transformer wraps one."""
        from tokenizers import Tokenizer

        tokenizer = self._network.tokenizer
        copy = Tokenizer.from_str(getattr(tokenizer, "backend_tokenizer", tokenizer).to_str())
        copy.no_padding()
        copy.no_truncation()
        return copy

    @cached_property
    def _network(self) -> Any:
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging

        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            return SentenceTransformer(
                str(self.folder),
                trust_remote_code=False,
                local_files_only=True,
                model_kwargs={"use_safetensors": True, "dtype": "float32"},
            )
        except (OSError, ValueError, KeyError, TypeError, ImportError, RuntimeError) as error:
            if "trust_remote_code" in str(error):
                raise KgembedError(
                    f"the encoder {self.record.name} comes with code of its own, which kgembed does not run; "
                    "choose another"
                ) from error
            cause = str(error).partition("\n")[0]
            raise KgembedError(f"{self.record.name} cannot be loaded as a sentence encoder: {cause}") from error


def _download(name: str, revision: str) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars  # type: ignore[attr-defined]

    wanted = [_CARD, *(f"*{suffix}" for suffix in _SUFFIXES)]
    unwanted = [f"{runtime}/*" for runtime in _OTHER_RUNTIMES]
    # One worker keeps to one connection. Opening more fails where HF_HUB_ETAG_TIMEOUT is very large.
    options: dict[str, Any] = {"allow_patterns": wanted, "ignore_patterns": unwanted, "max_workers": 1}
    fetch = partial(snapshot_download, name, revision=revision or None, **options)
    try:
        with suppress(FileNotFoundError), disable_progress_bars():  # a known commit that is at hand needs no network
            if revision:
                return Path(fetch(local_files_only=True))
        return Path(fetch())
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise KgembedError(
            f"{name} is not a saved model, a file or a folder, and the Hugging Face Hub did not give it ({cause}); "
            "check the name, or name a folder that holds the encoder"
        ) from error


def _check_weights(folder: Path, name: str) -> None:
    parts = {folder, *(file.parent for file in folder.glob("*/pytorch_model.bin"))}
    is_pickled = [(part / "pytorch_model.bin").exists() and not any(part.glob("*.safetensors")) for part in parts]
    if any(is_pickled) or not any(folder.rglob("*.safetensors")):
        raise KgembedError(f"{name} does not have its weights as .safetensors, the one safe format; choose another")


def _checksum(folder: Path) -> str:
    digests = {}
    for file in folder.rglob("*"):
        relative = file.relative_to(folder)
        is_other = relative.parts[0] in _OTHER_RUNTIMES or relative.parts[0].startswith(".")
        if file.suffix in _SUFFIXES and file.is_file() and not is_other:
            with file.open("rb") as stream:
                digests[relative.as_posix()] = hashlib.file_digest(stream, "sha256").hexdigest()
    return checksum_of(digests)


def _licence(folder: Path) -> str:
    from huggingface_hub import metadata_load

    try:
        card = metadata_load(folder / _CARD) or {}
    except OSError, ValueError:
        card = {}
    stated = card.get("license_name") or card.get("license") or ""
    return ", ".join(map(str, stated)) if isinstance(stated, list) else str(stated)
