// The nodes that may take a model's vectors, by their keys.
MATCH (n:{{label}}) WHERE n[$key] IS NOT NULL AND ($source IS NULL OR n.source = $source)
RETURN collect(toString(n[$key])) AS key, collect(id(n)) AS node
