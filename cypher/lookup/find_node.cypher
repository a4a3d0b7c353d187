// The vector of a synset, an entity or a node of the user's own. Keys may be stored as numbers.
MATCH (n:{{label}})
WHERE n.{{key}} IN $spellings AND n[$model] IS NOT NULL AND ($source IS NULL OR n.source = $source)
RETURN n[$model] AS vector LIMIT 1
