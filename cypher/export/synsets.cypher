// `collect` skips nulls, so a property that a client has removed would shift its column.
MATCH (s:Synset {source: $source})
WHERE ($pos IS NULL OR s.pos IN $pos) AND ($nodes IS NULL OR id(s) IN $nodes)
RETURN collect(id(s)) AS node, collect(coalesce(s.name, s.id, '')) AS name, collect(coalesce(s.pos, '')) AS pos,
       collect(coalesce(s.definition, '')) AS text, collect(coalesce(s.examples, [])) AS examples,
       collect(coalesce(s.id, '')) AS id
