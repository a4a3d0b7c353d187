// Every relationship at a source's nodes. One between two of them is returned for its head alone.
MATCH (n:{{label}} {source: $source})-[r]-(other) WHERE id(r) % $parts = $part
WITH n, r, other, coalesce(other:Synset|Lemma|Entity AND other.source = $source, false) AS is_source
WHERE startNode(r) = n OR NOT is_source
RETURN collect(id(r)) AS link, collect(id(startNode(r))) AS head, collect(type(r)) AS type,
       collect(id(endNode(r))) AS tail, collect(properties(r)) AS properties,
       collect(coalesce(other.kgembed IS NOT NULL OR other.source IN [$source, $base], false)) AS inside
