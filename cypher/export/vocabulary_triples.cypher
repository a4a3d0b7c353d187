// Only training edges count, so that a test split cannot shape the vocabulary.
MATCH (e:Entity) WHERE e.source IN $sources AND ($words IS NULL OR e.name IN $words)
WITH e.name AS name, id(e) AS node,
     COUNT { (e)-[r {split: 'train'}]-(:Entity) WHERE $relations IS NULL OR type(r) IN $relations } AS degree
ORDER BY name IN $keep DESC, degree DESC, name LIMIT $size
RETURN collect(name) AS name, collect('') AS lang, collect(node) AS node
