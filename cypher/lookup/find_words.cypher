// The words of these names, with their parts of speech; only those of a model or of some sources, if given.
UNWIND $names AS name
MATCH (w:Word {name: name, lang: $lang})
WHERE ($model IS NULL OR w[$model] IS NOT NULL OR EXISTS { (w)-[:NEAR {model: $model}]->() })
  AND ($sources IS NULL OR EXISTS { (w)-[r:HAS_LEMMA|ASSOCIATES]-(n) WHERE coalesce(r.source, n.source) IN $sources })
RETURN name, COLLECT { MATCH (w)-[:HAS_LEMMA]->()-[:IN_SYNSET]->(s) RETURN DISTINCT s.pos } AS pos
