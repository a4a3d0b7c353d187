RETURN EXISTS { MATCH (n:{{label}}) WHERE n[$model] IS NOT NULL } AS taken
