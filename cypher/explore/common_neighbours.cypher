// Useful neighbours
// What `kgembed neighbours` runs: near words, with a lift for common ones of the word's usual part of speech.
// A prior of 0 gives plain cosine order. pos may be a list such as ['n', 'v'].
// :params {word: 'happy', lang: 'en', to_lang: 'en', model: 'fuse', pos: null, prior: 1, candidates: 1000, k: 10}
MATCH (w:Word {name: $word, lang: $lang})
WITH w, $model + '_uses' AS property
WITH w, property, [i IN range(0, 3) WHERE
  coalesce(['n', 'v', 'a', 'r'][i] IN $pos, all(other IN w[property] WHERE other <= w[property][i]))] AS parts
CALL db.index.vector.queryNodes($model, $candidates, w[$model]) YIELD node, score
WHERE node <> w AND node.lang = $to_lang
  AND ($pos IS NULL OR EXISTS { (node)-[:HAS_LEMMA]->()-[:IN_SYNSET]->(s) WHERE replace(s.pos, 's', 'a') IN $pos })
WITH node.name AS word, 2 * score - 1 AS cosine,
     coalesce(reduce(total = 0, i IN parts | total + node[property][i]), 0) AS uses
WITH word, cosine,
     CASE WHEN uses = 0 THEN 0 WHEN uses < 16 THEN 0.2 + 0.13 * log(uses) ELSE 0.56 END
       - CASE WHEN word CONTAINS ' ' THEN 0.1 ELSE 0 END AS lift
RETURN word, cosine
ORDER BY cosine + $prior * lift * abs(cosine) DESC, word LIMIT $k
