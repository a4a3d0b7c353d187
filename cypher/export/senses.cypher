MATCH (w:Word)-[:HAS_LEMMA]->(l:Lemma)-[:IN_SYNSET]->(s:Synset)
WHERE l.source IN $sources AND w.lang IN $langs
  AND ($pos IS NULL OR s.pos IN $pos) AND ($nodes IS NULL OR id(w) IN $nodes)
RETURN collect(id(l)) AS node, collect(id(w)) AS word, collect(id(s)) AS synset, collect(l.name) AS spelling,
       collect(l.number) AS number, collect(l.count) AS count,
       collect(CASE WHEN l.forms IS NOT NULL THEN [id(w), l.forms] END) AS forms
