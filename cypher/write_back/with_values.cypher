UNWIND $node AS node
MATCH (n) WHERE id(n) = node AND n.{{property}} IS NOT NULL
RETURN collect(node) AS node
