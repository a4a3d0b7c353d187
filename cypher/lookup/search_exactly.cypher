// The nodes nearest to a vector among all that pass the filters. A value of the user's own may be no such vector.
MATCH (node:{{label}})
WHERE ($lang IS NULL OR node.lang = $lang) AND ($source IS NULL OR node.source = $source)
  AND ($pos IS NULL OR node.pos IN $pos OR EXISTS { (node)-[:HAS_LEMMA]->()-[:IN_SYNSET]->(s) WHERE s.pos IN $pos })
WITH node, node[$model] AS vector
WITH node, CASE
  WHEN NOT vector IS :: LIST<FLOAT NOT NULL> NOT NULL THEN null
  WHEN size(vector) = size($vector) AND any(x IN vector WHERE x <> 0)
  THEN 2 * vector.similarity.cosine(vector, $vector) - 1
END AS cosine
WHERE cosine IS NOT NULL
WITH node, cosine ORDER BY cosine DESC LIMIT $candidates
WITH node, cosine, [i IN range(0, size($labels) - 1) WHERE $labels[i] IN labels(node)][0] AS home
RETURN count(*) AS count, collect([
  toStringOrNull(node[$keys[home]]), cosine, node[$uses], CASE WHEN node:Synset THEN node.definition END,
  $labels[home], toStringOrNull(node[$titles[home]])
]) AS found
