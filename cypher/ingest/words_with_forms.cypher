MATCH (w:Word {kgembed: true}) WHERE id(w) % $parts = $part AND w.forms IS NOT NULL
RETURN collect(id(w)) AS node
