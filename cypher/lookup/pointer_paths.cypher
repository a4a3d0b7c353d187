// The shortest ways between each pair of synsets, by the nodes and pointers that a model saw. With $cut, it saw only
// the senses of its own words; $held_out names the pairs of synsets whose pointers were kept from it.
UNWIND $pairs AS pair
MATCH (start:Synset {name: pair.start, source: $source})
MATCH (end:Synset {name: pair.end, source: $source})
CALL (start, end) {
  MATCH path = allShortestPaths((start)-[links*0..10]-(end))
  WHERE all(link IN links WHERE type(link) IN $types AND ($held_out IS NULL OR NOT EXISTS {
      WITH startNode(link) AS head, endNode(link) AS tail
      MATCH (head)-[:IN_SYNSET*0..1]->(one:Synset)
      MATCH (tail)-[:IN_SYNSET*0..1]->(other:Synset)
      WHERE one <> other AND one.name + '\t' + other.name IN $held_out
    }))
    AND all(n IN nodes(path) WHERE n.source IN $sources AND ($pos IS NULL OR n:Lemma OR n.pos IN $pos)
      AND (NOT $cut OR EXISTS { (n)<-[:IN_SYNSET*0..1]-(:Lemma)<-[:HAS_LEMMA]-(w) WHERE w[$model] IS NOT NULL }))
  RETURN path, links LIMIT 40
}
RETURN pair.rarity AS rarity,
       [n IN nodes(path) | {name: n.name, synset: n:Synset, degree: COUNT { (n)-->(:Synset) }}] AS nodes,
       [i IN range(0, size(links) - 1) | {type: type(links[i]), forward: startNode(links[i]) = nodes(path)[i]}] AS links
