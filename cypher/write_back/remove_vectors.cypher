MATCH (n:{{label}}) WHERE n.{{model}} IS NOT NULL
CALL (n) { REMOVE n.{{model}} } IN TRANSACTIONS OF 10000 ROWS
