UNWIND range(0, size($node) - 1) AS i
MATCH (n:{{label}}) WHERE id(n) = $node[i] AND toStringOrNull(n.{{key}}) = $key[i]
REMOVE n.{{property}}
