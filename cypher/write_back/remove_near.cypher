UNWIND $link AS link
MATCH ()-[r]->() WHERE id(r) = link AND type(r) = 'NEAR' AND r.model = $model
DELETE r
