// A synset, an entity or a node of the user's own, with its vector. Keys may be stored as numbers.
MATCH (n:{{label}}) WHERE n.{{key}} IN $spellings AND n[$model] IS NOT NULL
RETURN id(n) AS node, n[$model] AS vector LIMIT 1
