UNWIND range(0, size($node) - 1) AS i
MATCH (n:Word) WHERE id(n) = $node[i] AND toStringOrNull(n.name) = $key[i]
SET n.{{property}} = $uses[i]
RETURN size($node) - count(*) AS missed
