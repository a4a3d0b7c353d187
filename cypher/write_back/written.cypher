MATCH (n:{{label}}) WHERE n[$model] IS NOT NULL RETURN collect(id(n)) AS node
