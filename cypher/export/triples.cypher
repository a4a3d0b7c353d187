// The relationships that leave some nodes, in groups, since sending a type and a split for each takes far longer.
UNWIND $node AS node
MATCH (head)-[r]->(tail)
WHERE id(head) = node AND ($nodes IS NULL OR id(tail) IN $nodes) AND ($relations IS NULL OR type(r) IN $relations)
WITH type(r) AS relation, r.split AS split,
     collect(node) AS head, collect(id(tail)) AS tail, collect(coalesce(r.weight, 1)) AS weight
RETURN collect([relation, split, head, tail, weight]) AS groups
