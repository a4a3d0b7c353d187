CALL db.index.vector.queryNodes($index, $candidates, $vector) YIELD node, score
WHERE id(node) <> $node AND ($pos IS NULL OR replace(node.pos, 's', 'a') IN $pos)
RETURN toString(node[$key]) AS word, 2 * score - 1 AS cosine,
       CASE WHEN node:Synset THEN node.definition END AS definition
ORDER BY cosine DESC, word LIMIT $k
