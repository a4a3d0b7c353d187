MATCH (w:Word {kgembed: true}) WHERE w.forms IS NOT NULL RETURN collect(id(w)) AS node
