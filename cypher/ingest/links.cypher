// Here and in the other writing queries, toStringOrNull keeps the planner to the id, away from the key's index.
UNWIND range(0, size($head) - 1) AS i
MATCH (head:{{head_label}}) WHERE id(head) = $head[i] AND toStringOrNull(head.{{head_key}}) = $head_key[i]
MATCH (tail:{{tail_label}}) WHERE id(tail) = $tail[i] AND toStringOrNull(tail.{{tail_key}}) = $tail_key[i]
CREATE (head)-[:$($relation[i])]->(tail)
RETURN size($head) - count(*) AS missed
