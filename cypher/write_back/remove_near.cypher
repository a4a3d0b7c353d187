MATCH (:Word {kgembed: true})-[r:NEAR {model: $model}]->(:Word)
CALL (r) { DELETE r } IN TRANSACTIONS OF 20000 ROWS
