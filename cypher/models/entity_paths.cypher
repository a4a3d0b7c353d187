MATCH (first) WHERE id(first) = $first
MATCH (second) WHERE id(second) = $second AND first <> second
MATCH path = allShortestPaths((first)-[links*..8]-(second))
WITH path, links LIMIT 1000
RETURN [n IN nodes(path) | {name: coalesce(toString(n[$key]), labels(n)[0]), degree: COUNT { (n)--() }}] AS nodes,
       [i IN range(0, size(links) - 1) | {type: type(links[i]), forward: startNode(links[i]) = nodes(path)[i]}] AS links
