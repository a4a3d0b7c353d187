// Whether the user has data of their own that would pass for this source's.
RETURN EXISTS { (:Synset {source: $source}) } OR EXISTS { (:Lemma {source: $source}) }
    OR EXISTS { (:Entity {source: $source}) } OR EXISTS { ()-[:ASSOCIATES {source: $source}]->() } AS taken
