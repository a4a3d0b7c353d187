// A word's neighbours in a model that holds lists of them in place of vectors.
MATCH (:Word {name: $word, lang: $lang})-[r:NEAR {model: $model}]->(node:Word)
WHERE $pos IS NULL OR EXISTS { (node)-[:HAS_LEMMA]->()-[:IN_SYNSET]->(s) WHERE s.pos IN $pos }
RETURN node.name AS word, r.score AS cosine ORDER BY r.rank LIMIT $k
