UNWIND $node AS node
MATCH (head)-[r]->(tail:Entity)
WHERE id(head) = node AND tail.source = head.source AND ($nodes IS NULL OR id(tail) IN $nodes)
  AND ($relations IS NULL OR type(r) IN $relations)
RETURN collect(node) AS head, collect(type(r)) AS relation, collect(id(tail)) AS tail,
       collect(coalesce(r.weight, 1.0)) AS weight, collect(coalesce(r.split, 'train')) AS split
