// First, second and third responses are relations of their own where the source has them.
UNWIND $node AS node
MATCH (cue)-[r:ASSOCIATES]->(response)
WHERE id(cue) = node AND r.source IN $sources AND ($nodes IS NULL OR id(response) IN $nodes)
UNWIND CASE WHEN r.r1 IS NULL THEN ['associates'] ELSE $positions END AS relation
WITH node, relation, id(response) AS tail,
     CASE relation WHEN 'associates' THEN coalesce(r.count, r.strength) ELSE r[relation] END AS weight
WHERE weight > 0 AND ($relations IS NULL OR relation IN $relations)
RETURN collect(node) AS head, collect(relation) AS relation, collect(tail) AS tail, collect(weight) AS weight
