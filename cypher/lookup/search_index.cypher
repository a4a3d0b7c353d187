// The nodes nearest to a vector by the index, of which those that pass the filters are returned.
CALL db.index.vector.queryNodes($index, $candidates, $vector) YIELD node, score
WITH node, 2 * score - 1 AS cosine,
     [i IN range(0, size($labels) - 1) WHERE $labels[i] IN labels(node)][0] AS home,
     ($lang IS NULL OR node.lang = $lang) AND ($source IS NULL OR node.source = $source)
     AND ($pos IS NULL OR node.pos IN $pos
          OR EXISTS { (node)-[:HAS_LEMMA]->()-[:IN_SYNSET]->(s) WHERE s.pos IN $pos }) AS passes
RETURN min(cosine) AS reach, collect(CASE WHEN passes THEN [
  toStringOrNull(node[$keys[home]]), cosine, node[$uses], CASE WHEN node:Synset THEN node.definition END,
  $labels[home], toStringOrNull(node[$titles[home]])
] END) AS found
