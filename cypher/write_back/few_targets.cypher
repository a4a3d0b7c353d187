// The nodes of a few keys, through the key's index if it has one.
MATCH (n:{{label}}) WHERE n.{{key}} IN $spellings AND ($source IS NULL OR n.source = $source)
RETURN collect(toString(n.{{key}})) AS key, collect(id(n)) AS node
