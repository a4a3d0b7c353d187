MATCH (w:Word) WHERE id(w) % $parts = $part AND w.lang IN $langs AND w.name IS NOT NULL
RETURN collect(w.name) AS name, collect(w.lang) AS lang, collect(id(w)) AS node,
       collect(w.kgembed IS NOT NULL) AS ours
