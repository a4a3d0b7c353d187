"""Finding a synset, an entity or a node of the user's own by its key, its name or a synonym."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from kgembed.db import catalogue, model_values
from kgembed.db.connection import Connection, Row
from kgembed.db.model_targets import Target, recorded_targets, stored_spellings
from kgembed.errors import KgembedError, suggestions
from kgembed.labels import qualified_key

_SHOWN_CHOICES = 5


@dataclass(frozen=True)
class Match:
    """A node that a typed text means: its label and key, its name if it has one, and the model's vector if any."""

    label: str
    key: str
    name: str | None
    vector: list[float] | None


@dataclass(frozen=True)
class Nodes:
    """The nodes of the model of this record."""

    db: Connection
    model: Row

    @cached_property
    def targets(self) -> list[Target]:
        """Where the model's vectors are."""
        return recorded_targets(self.model)

    @cached_property
    def details(self) -> Sequence[str]:
        """What the source of the model's entities says about them, such as `title` and `synonyms`."""
        if self.model["labels"] != ["Entity"] or not self.model.get("host"):
            return ()
        return tuple(catalogue.sources(self.db).get(self.model["host"], {}).get("details", ()))

    @property
    def naming(self) -> Row:
        """The parameters by which a query gives a node's label, key and name as the model has them."""
        return {
            "model": self.model["name"],
            "labels": [target.label for target in self.targets],
            "keys": [target.key for target in self.targets],
            "titles": [self.title(target) for target in self.targets],
        }

    def title(self, target: Target) -> str:
        """Return the property that holds the names of a target's nodes, or an empty text if they have none."""
        return target.title or ("title" if "title" in self.details else "")

    def target(self, label: str) -> Target:
        """Return the target of a label that is typed in any letter case.

        Raises:
            KgembedError: If the model has no such label.
        """
        fitting = [target for target in self.targets if target.label.lower() == label.lower()]
        if not fitting:
            raise KgembedError(
                f"{self.model['name']} has no label {label!r}; {suggestions(label, self.model['labels'])}"
            )
        return min(fitting, key=lambda target: target.label != label)

    def full_key(self, label: str, key: str) -> str:
        """Return a node's key as the saved model spells it."""
        return qualified_key(label, key) if len(self.model.get("keys", ())) > 1 else key

    def find(self, text: str, label: str | None = None) -> Match | None:
        """Return the node that a key, `Label:key`, name or synonym means, or None if the graph has none.

        Raises:
            KgembedError: If it could mean several.
        """
        readings = [(self.target(label), text)] if label else self.readings(text)
        rows = [row for target, key in readings for row in self._by_key(target, key)]
        if not rows and not label:
            rows = [row for target, name in readings for row in self._by_name(target, name)]
        best = min((row["rank"] for row in rows), default=0)
        matches = [self._match(row) for row in rows if row["rank"] == best and row["key"] is not None]
        placed = [match for match in matches if match.vector is not None] or matches[:1]
        choices = {self.full_key(match.label, match.key): match for match in placed}
        if len(choices) > 1:
            shown = [key if m.name in (None, m.key) else f"{key} ({m.name})" for key, m in choices.items()]
            more = " or others" if len(shown) > _SHOWN_CHOICES else ""
            raise KgembedError(
                f"{text!r} could mean several nodes; ask for {' or '.join(shown[:_SHOWN_CHOICES])}{more}"
            )
        return next(iter(choices.values()), None)

    def readings(self, text: str) -> list[tuple[Target, str]]:
        """Return each target that a text may be about, with the text less any `Label:` before it."""
        prefix, _, rest = text.partition(":")
        named = [target for target in self.targets if target.title and target.label.lower() == prefix.lower()]
        return [*((target, rest.strip()) for target in named), *((target, text) for target in self.targets)]

    def _by_key(self, target: Target, key: str) -> list[Row]:
        about = {"spellings": stored_spellings(key), "source": target.source}
        return self.db.run("lookup/find_node", target.identifiers, **about, **self.naming)

    def _by_name(self, target: Target, name: str) -> list[Row]:
        local_name = name.rpartition(":")[2].lower()
        return self.db.run(
            "lookup/find_named",
            target.identifiers,
            typed=name.strip(),
            title=self.title(target),
            has_synonyms="synonyms" in self.details,
            endings=[f"#{local_name}", f"/{local_name}"] if local_name else [],
            source=target.source,
            **self.naming,
        )

    def _match(self, row: Row) -> Match:
        label = self.targets[row["home"]].label
        is_ours = row["vector"] is not None and model_values.covered(self.db, self.model, label, [row["key"]])
        return Match(label, row["key"], row["name"], row["vector"] if is_ours else None)
