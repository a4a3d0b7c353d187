UNWIND range(0, size($head) - 1) AS i
MATCH (head:Word) WHERE id(head) = $head[i] AND toStringOrNull(head.name) = $head_key[i]
MATCH (tail:Word) WHERE id(tail) = $tail[i] AND toStringOrNull(tail.name) = $tail_key[i]
CREATE (head)-[:ASSOCIATES {
  source: $source, count: $count[i], strength: $strength[i], r1: $r1[i], r2: $r2[i], r3: $r3[i]
}]->(tail)
RETURN size($head) - count(*) AS missed
