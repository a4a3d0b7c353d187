// Pointers among the given synsets, or among the given lemmas.
UNWIND $node AS node
MATCH (head)-[r]->(tail:{{label}})
WHERE id(head) = node AND ($nodes IS NULL OR id(tail) IN $nodes)
WITH node, id(tail) AS tail, toLower(type(r)) AS relation
WHERE $relations IS NULL OR relation IN $relations
RETURN collect(node) AS head, collect(relation) AS relation, collect(tail) AS tail
