UNWIND range(0, size($head) - 1) AS i
MATCH (head:Word) WHERE id(head) = $head[i] AND toStringOrNull(head.name) = $head_key[i]
MATCH (tail:Word) WHERE id(tail) = $tail[i] AND toStringOrNull(tail.name) = $tail_key[i]
CREATE (head)-[:NEAR {model: $model, score: $score[i], rank: $rank[i]}]->(tail)
RETURN size($head) - count(*) AS missed
