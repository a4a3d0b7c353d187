UNWIND range(0, size($head) - 1) AS i
MATCH (head:Entity) WHERE id(head) = $head[i] AND toStringOrNull(head.name) = $head_key[i]
MATCH (tail:Entity) WHERE id(tail) = $tail[i] AND toStringOrNull(tail.name) = $tail_key[i]
CREATE (head)-[:$($relation[i]) {weight: $weight[i], split: $split[i]}]->(tail)
RETURN size($head) - count(*) AS missed
