MATCH (w:Word)-[:HAS_LEMMA]->(l:Lemma)-[:IN_SYNSET]->(s:Synset)
WHERE l.source IN $sources AND w.lang IN $langs
  AND ($pos IS NULL OR s.pos IN $pos) AND ($nodes IS NULL OR id(w) IN $nodes)
RETURN collect(id(l)) AS node, collect(id(w)) AS word, collect(id(s)) AS synset,
       collect(coalesce(l.name, '')) AS spelling,
       collect(CASE WHEN l.source = s.source THEN coalesce(l.key, '') ELSE '' END) AS key,
       collect(coalesce(l.number, 1)) AS number, collect(coalesce(l.count, 0)) AS count,
       collect(CASE WHEN l.forms IS NOT NULL THEN [id(w), l.forms] END) AS forms
