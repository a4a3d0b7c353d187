UNWIND range(0, size($node) - 1) AS i
MATCH (n:{{label}}) WHERE id(n) = $node[i] AND n.{{key}} = $node_key[i]
SET n.{{property}} = []
RETURN size($node) - count(*) AS missed
