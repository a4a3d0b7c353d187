UNWIND $node AS node
MATCH (w) WHERE id(w) = node
RETURN collect(node) AS node, collect(coalesce(w.name, '')) AS name, collect(coalesce(w.lang, '')) AS lang
