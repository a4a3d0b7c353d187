MATCH (:Word)-[r:ASSOCIATES {source: $source}]->(:Word)
CALL (r) { DELETE r } IN TRANSACTIONS OF 20000 ROWS
