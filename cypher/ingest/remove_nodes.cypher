// Their relationships are gone by now. One that a user has made since then makes this fail, and is not lost.
UNWIND $node AS node
MATCH (n:{{label}}) WHERE id(n) = node AND toStringOrNull(n.source) = $source
DELETE n
