// How many distinct triples each split of a source has.
MATCH (head:Entity {source: $source})-[r]->(tail:Entity {source: $source})
WHERE $relations IS NULL OR type(r) IN $relations
WITH DISTINCT head, type(r) AS relation, tail, coalesce(r.split, 'train') AS split
RETURN split, count(*) AS triples
