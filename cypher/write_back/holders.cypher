MATCH (n:{{label}})
WHERE id(n) % $parts = $part AND n.{{property}} IS NOT NULL
  AND ($source IS NULL OR n.source = $source) AND (NOT $words OR n.kgembed IS NOT NULL)
WITH n, toStringOrNull(n.{{key}}) AS key WHERE key IS NOT NULL
RETURN collect(id(n)) AS node, collect(key) AS key, collect(coalesce(n.lang, '')) AS lang
