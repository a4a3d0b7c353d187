"""Attaching the words of an Open Multilingual Wordnet `.tab` file to the synsets of a loaded wordnet."""

from kgembed.db import catalogue
from kgembed.db.connection import Connection
from kgembed.errors import KgembedError, for_caller, option
from kgembed.support.provenance import checksum_of

_PRINCETON_30_SYNSETS = 117_659
_PRINCETON_30_IDS = "5ac3307d5224b206c68f16e77407731b296bc205d5c2d83b6fc40882ad6bc1bf"


def base_synsets(db: Connection, base: str, wanted: list[str]) -> list[tuple[int, str]]:
    """Return the node and the stored id of each synset that a `.tab` file names.

    Args:
        db: The database.
        base: The name of the wordnet to attach to.
        wanted: The file's synset ids, whose offsets are those of Princeton's WordNet 3.0.

    Raises:
        KgembedError: If `base` is another wordnet, or lacks one of the synsets.
    """
    record = catalogue.complete_source(db, base)
    ingest = for_caller("`kgembed ingest wordnet`", "`db.ingest('wordnet')`")
    advice = f"load Princeton's WordNet 3.0 with {ingest} and name it in {option('attach_to')}"
    if record["kind"] != "wordnet" or record["version"] not in ("3.0", ""):
        raise KgembedError(f".tab files use WordNet 3.0's offsets, and {base} is not that wordnet; {advice}")
    found = db.in_parts("ingest/synset_ids", source=base)
    synsets = {_as_adjective(id_): (node, id_) for id_, node in zip(found["id"], found["node"], strict=True)}
    # Repackaged copies keep the version but shift offsets, some onto other synsets.
    if len(synsets) > _PRINCETON_30_SYNSETS * 0.9 and checksum_of(sorted(synsets)) != _PRINCETON_30_IDS:
        raise KgembedError(f"the offsets of {base} differ from those of Princeton's WordNet 3.0; {advice}")
    if lost := [id_ for id_ in wanted if _as_adjective(id_) not in synsets]:
        raise KgembedError(
            f"the file names {len(lost):,} synsets that {base} lacks, such as {lost[0]}; "
            "it is for another wordnet, or those rows need mending"
        )
    return [synsets[_as_adjective(id_)] for id_ in wanted]


def _as_adjective(synset_id: str) -> str:
    """Files differ in whether they mark a satellite."""
    return synset_id.replace("-s", "-a")
