MATCH (s:Synset {source: $source}) WHERE id(s) % $parts = $part AND s.id IS NOT NULL
RETURN collect(s.id) AS id, collect(id(s)) AS node
