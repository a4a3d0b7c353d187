UNWIND range(0, size($link) - 1) AS i
MATCH ()-[r]->() WHERE id(r) = $link[i] AND [id(startNode(r)), type(r), id(endNode(r))] = $ends[i]
DELETE r
