MATCH (head:Word)-[r:ASSOCIATES {source: $source}]->(tail:Word) WHERE id(r) % $parts = $part
RETURN collect(id(r)) AS link, collect(id(head)) AS head, collect(type(r)) AS type, collect(id(tail)) AS tail,
       collect(properties(r)) AS properties, collect(true) AS inside
