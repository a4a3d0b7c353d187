MATCH (w:Word)-[r:ASSOCIATES]-(:Word)
WHERE r.source IN $sources AND w.lang IN $langs AND ($words IS NULL OR w.name + '@' + w.lang IN $words)
  AND ($relations IS NULL OR any(name IN $relations WHERE r[name] > 0 OR name = 'associates'))
WITH w, count(r) AS degree
WITH w.name AS name, w.lang AS lang, id(w) AS node, degree
ORDER BY name + '@' + lang IN $keep DESC, degree DESC, name, lang LIMIT $size
RETURN collect(name) AS name, collect(lang) AS lang, collect(node) AS node
