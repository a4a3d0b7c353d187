MATCH (w:Word) WHERE w.lang IN $langs AND ($nodes IS NULL OR id(w) IN $nodes)
  AND EXISTS { (w)-[r:ASSOCIATES]->() WHERE r.source IN $sources }
RETURN collect(id(w)) AS node
