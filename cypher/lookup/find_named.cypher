// The same by a key or name in any letter case, or else by a synonym, or else by the end of an IRI.
MATCH (n:{{label}}) WHERE $source IS NULL OR n.source = $source
WITH n, toLower(toStringOrNull(n.{{key}})) AS key, toStringOrNull(n[$title]) AS title
WITH n, CASE
  WHEN title = $typed THEN 0
  WHEN key = toLower($typed) OR toLower(title) = toLower($typed) THEN 1
  WHEN $has_synonyms AND toLower($typed) IN [synonym IN n.synonyms | toLower(toStringOrNull(synonym))] THEN 2
  WHEN key CONTAINS '://' AND any(ending IN $endings WHERE key ENDS WITH ending) THEN 3
END AS rank
WHERE rank IS NOT NULL
WITH n, rank, [i IN range(0, size($labels) - 1) WHERE $labels[i] IN labels(n)][0] AS home
RETURN home, toStringOrNull(n[$keys[home]]) AS key, toStringOrNull(n[$titles[home]]) AS name, n[$model] AS vector, rank
ORDER BY rank, key LIMIT 20
