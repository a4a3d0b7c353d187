// Nearest neighbours
// The words closest to a word by cosine, from a model's vector index.
// :params {word: 'dog', model: 'fuse'}
MATCH (w:Word {name: $word, lang: 'en'})
CALL db.index.vector.queryNodes($model, 100, w[$model]) YIELD node, score
WHERE node <> w
RETURN node.name AS word, 2 * score - 1 AS cosine
ORDER BY cosine DESC LIMIT 10
