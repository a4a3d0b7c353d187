MATCH (n:{{label}}) WHERE id(n) % $parts = $part AND ($source IS NULL OR n.source = $source)
WITH n, n.{{property}} AS value WHERE value IS NOT NULL
RETURN collect(id(n)) AS node, collect(value) AS value
