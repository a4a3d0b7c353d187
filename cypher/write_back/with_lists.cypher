// Those of the nodes whose property is a list of floats of this length.
UNWIND $node AS node
MATCH (n) WHERE id(n) = node
  AND CASE WHEN n.{{property}} IS :: LIST<FLOAT> THEN size(n.{{property}}) = $length ELSE false END
RETURN collect(node) AS node
