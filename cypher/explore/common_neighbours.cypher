// Useful neighbours
// What `kgembed neighbours` runs: near words, with a lift for those in common use. A prior of 0 gives plain
// cosine order; pos may be a list such as ['a', 's'].
// :params {word: 'happy', lang: 'en', to_lang: 'en', model: 'fuse', pos: null, prior: 0.03, candidates: 150, k: 10}
MATCH (w:Word {name: $word, lang: $lang})
CALL db.index.vector.queryNodes($model, $candidates, w[$model]) YIELD node, score
WHERE node <> w AND node.lang = $to_lang
  AND ($pos IS NULL OR EXISTS { (node)-[:HAS_LEMMA]->()-[:IN_SYNSET]->(s) WHERE s.pos IN $pos })
WITH node, 2 * score - 1 AS cosine,
     reduce(tags = 0, count IN [(node)-[:HAS_LEMMA]->(l) | l.count] | tags + count)
       + COUNT { (node)<-[:ASSOCIATES]-() } AS uses
RETURN node.name AS word, cosine
ORDER BY cosine + $prior * log(1 + uses) DESC, word LIMIT $k
