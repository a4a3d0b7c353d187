MATCH (e:Entity) WHERE id(e) % $parts = $part AND e.source = $source AND ($nodes IS NULL OR id(e) IN $nodes)
RETURN collect(id(e)) AS node, collect(coalesce(toStringOrNull(e.name), '')) AS key
