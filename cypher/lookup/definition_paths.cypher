// The senses of one word, and the synsets next to them, whose definitions may hold another word.
UNWIND $senses AS sense
MATCH path = (:Synset {name: sense.synset, source: $source})-[links*0..1]->(s:Synset {source: $source})
WHERE any(stem IN $stems WHERE toLower(s.definition) CONTAINS stem)
  AND ($relations IS NULL OR all(link IN links WHERE toLower(type(link)) IN $relations))
  AND ($pos IS NULL OR s.pos IN $pos)
  AND (NOT $cut OR EXISTS { (s)<-[:IN_SYNSET]-()<-[:HAS_LEMMA]-(w) WHERE w[$model] IS NOT NULL })
RETURN sense.number AS rarity, s.definition AS definition,
       [n IN nodes(path) | {name: n.name, degree: COUNT { (n)-->(:Synset) }}] AS nodes,
       [link IN links | {type: type(link), forward: true}] AS links
