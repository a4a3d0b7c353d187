MATCH (s:Synset {source: $source})
WHERE ($pos IS NULL OR s.pos IN $pos) AND ($nodes IS NULL OR id(s) IN $nodes)
RETURN collect(id(s)) AS node, collect(s.name) AS name, collect(s.pos) AS pos,
       collect(s.definition) AS definition, collect(s.examples) AS examples
