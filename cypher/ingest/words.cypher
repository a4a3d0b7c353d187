UNWIND range(0, size($name) - 1) AS i
CREATE (w:Word {name: $name[i], lang: $lang[i], kgembed: true})
RETURN collect(id(w)) AS node
