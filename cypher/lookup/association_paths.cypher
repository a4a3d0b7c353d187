// The associations that a model saw between two words, direct or through a third, in either direction.
MATCH (first:Word {name: $first, lang: $first_lang})
MATCH (second:Word {name: $second, lang: $second_lang})
MATCH path = (first)-[links:ASSOCIATES*1..2 {source: $source}]-(second)
WHERE NOT nodes(path)[1] = first AND NOT nodes(path)[-2] = second
  AND (NOT $cut OR nodes(path)[1][$model] IS NOT NULL)
  AND all(link IN links WHERE
    ($relations IS NULL OR any(name IN $relations WHERE link[name] > 0 OR (name = 'associates' AND link.r1 IS NULL)))
    AND ($held_out IS NULL OR NOT startNode(link).name + '\t' + endNode(link).name IN $held_out))
WITH path, links, reduce(product = 1.0, link IN links | product * link.strength) AS strength
ORDER BY strength DESC LIMIT $k
RETURN strength, [n IN nodes(path) | {name: n.name}] AS nodes,
       [i IN range(0, size(links) - 1) | {type: 'ASSOCIATES', forward: startNode(links[i]) = nodes(path)[i]}] AS links
