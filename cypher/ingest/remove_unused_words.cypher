// Someone may have added to a word since it was found unused.
UNWIND $node AS node
MATCH (w:Word {kgembed: true})
WHERE id(w) = node AND NOT EXISTS { (w)--() } AND size(labels(w)) = 1
  AND all(key IN keys(w) WHERE key IN ['name', 'lang', 'forms', 'kgembed'])
DELETE w
