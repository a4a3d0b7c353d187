// The senses of one word, and the synsets next to them, whose definitions may hold another word.
MATCH (:Word {name: $first, lang: $first_lang})-[:HAS_LEMMA]->(a:Lemma)-[:IN_SYNSET]->(start:Synset {source: $source})
MATCH path = (start)-[links*0..1]->(s:Synset) WHERE toLower(s.definition) CONTAINS $stem
RETURN a.number AS rarity, s.definition AS definition,
       [n IN nodes(path) | {name: n.name, degree: COUNT { (n)-->(:Synset) }}] AS nodes,
       [link IN links | {type: type(link), forward: true}] AS links
