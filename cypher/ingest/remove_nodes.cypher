MATCH (n:{{label}} {source: $source})
CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 10000 ROWS
