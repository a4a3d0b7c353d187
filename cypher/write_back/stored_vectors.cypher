UNWIND range(0, size($node) - 1) AS i
MATCH (n) WHERE id(n) = $node[i]
  AND CASE WHEN n[$model] IS :: LIST<FLOAT NOT NULL> NOT NULL THEN size(n[$model]) = $dimension ELSE false END
RETURN collect($row[i]) AS row, collect(n[$model]) AS vector
