UNWIND range(0, size($node) - 1) AS i
MATCH (n:Word) WHERE id(n) = $node[i]
SET n.{{property}} = $uses[i]
