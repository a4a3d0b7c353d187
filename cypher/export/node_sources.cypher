UNWIND $labels AS labels
MATCH (n:$(labels)) WHERE n.source IS :: STRING NOT NULL
RETURN collect(DISTINCT n.source) AS sources
