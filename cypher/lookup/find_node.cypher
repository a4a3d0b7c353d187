// Nodes of a label by their key, which may be stored as a number. `home` is the label that the model has a node under.
MATCH (n:{{label}}) WHERE n.{{key}} IN $spellings AND ($source IS NULL OR n.source = $source)
WITH n, [i IN range(0, size($labels) - 1) WHERE $labels[i] IN labels(n)][0] AS home
RETURN home, toStringOrNull(n[$keys[home]]) AS key, toStringOrNull(n[$titles[home]]) AS name, n[$model] AS vector,
       0 AS rank
LIMIT 20
