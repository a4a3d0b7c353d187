// A word's synsets in one wordnet, each with its sense number.
MATCH (:Word {name: $word, lang: $lang})-[:HAS_LEMMA]->(l:Lemma)-[:IN_SYNSET]->(s:Synset {source: $source})
WHERE l.source IN $sources AND ($pos IS NULL OR s.pos IN $pos)
RETURN s.name AS synset, l.number AS number, s.pos AS pos, coalesce(l.forms, []) AS forms, l.key AS key
ORDER BY number, synset
