// A word stays while a source, a model or the user has anything on it.
MATCH (w:Word {kgembed: true})
WHERE id(w) % $parts = $part AND NOT EXISTS { (w)--() } AND size(labels(w)) = 1
  AND all(key IN keys(w) WHERE key IN ['name', 'lang', 'forms', 'kgembed'])
RETURN collect(id(w)) AS node
