UNWIND range(0, size($head) - 1) AS i
MATCH (head) WHERE id(head) = $head[i]
MATCH (tail) WHERE id(tail) = $tail[i]
CREATE (head)-[:NEAR {model: $model, score: $score[i], rank: $rank[i]}]->(tail)
