// A label's nodes, but for those that go by an earlier label. A node without a key is only counted.
MATCH (n:{{label}}) WHERE id(n) % $parts = $part AND none(label IN $earlier WHERE label IN labels(n))
WITH n, toStringOrNull(n.{{key}}) AS key
RETURN collect(key) AS key, collect(CASE WHEN key IS NOT NULL THEN id(n) END) AS node, [count(*)] AS count
