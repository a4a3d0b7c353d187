// The thesis' ranking: the words to keep, then the rest by the pointers into and out of their synsets.
MATCH (w:Word)-[:HAS_LEMMA]->(l:Lemma)-[:IN_SYNSET]->(s:Synset)
WHERE l.source IN $sources AND w.lang IN $langs
  AND ($pos IS NULL OR s.pos IN $pos) AND ($words IS NULL OR w.name + '@' + w.lang IN $words)
WITH s, collect(DISTINCT w) AS words
WITH words, COUNT { (s)-[r]-(:Synset) WHERE $relations IS NULL OR toLower(type(r)) IN $relations } AS pointers
UNWIND words AS w
WITH w, sum(pointers) AS degree
WITH w.name AS name, w.lang AS lang, id(w) AS node, degree
ORDER BY name + '@' + lang IN $keep DESC, degree DESC, name, lang LIMIT $size
RETURN collect(name) AS name, collect(lang) AS lang, collect(node) AS node
