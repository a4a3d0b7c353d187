// The nodes that may take a model's vectors, by their keys.
MATCH (n:{{label}}) WHERE id(n) % $parts = $part AND ($source IS NULL OR n.source = $source)
WITH n, toStringOrNull(n.{{key}}) AS key WHERE key IS NOT NULL AND ($keys IS NULL OR key IN $keys)
RETURN collect(key) AS key, collect(id(n)) AS node
