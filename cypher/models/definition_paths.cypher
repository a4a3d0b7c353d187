// The senses of one word whose definitions hold another.
MATCH (:Word {name: $first, lang: $first_lang})-[:HAS_LEMMA]->(a:Lemma)-[:IN_SYNSET]->(s:Synset {source: $source})
WHERE toLower(s.definition) CONTAINS $stem
RETURN a.number AS rarity, s.name AS synset, s.definition AS definition, COUNT { (s)-->(:Synset) } AS degree
