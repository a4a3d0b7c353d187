// The sources of the relationships that match a pattern, and of their ends. An empty list allows anything.
UNWIND $left AS labels
MATCH (left:$(labels))-[r]-(right)
WHERE (size($types) = 0 OR type(r) IN $types) AND (size($right) = 0 OR any(label IN labels(right) WHERE label IN $right))
WITH DISTINCT [r.source, left.source, right.source] AS sources
WHERE $only IS NULL OR any(source IN sources WHERE source IN $only)
UNWIND sources AS source
WITH source WHERE source IS :: STRING NOT NULL
RETURN collect(DISTINCT source) AS sources
