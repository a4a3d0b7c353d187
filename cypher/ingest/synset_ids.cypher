MATCH (s:Synset {source: $source}) RETURN collect(s.id) AS id, collect(id(s)) AS node
