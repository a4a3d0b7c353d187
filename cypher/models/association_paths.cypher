// Associations between two words, direct or through a third, in either direction.
MATCH (first:Word {name: $first, lang: $first_lang}), (second:Word {name: $second, lang: $second_lang})
MATCH path = (first)-[links:ASSOCIATES*1..2 {source: $source}]-(second)
WHERE NOT nodes(path)[1] = first AND NOT nodes(path)[-2] = second
WITH path, links, reduce(product = 1.0, link IN links | product * link.strength) AS strength
ORDER BY strength DESC LIMIT $k
RETURN strength, [n IN nodes(path) | {name: n.name}] AS nodes,
       [i IN range(0, size(links) - 1) | {type: 'ASSOCIATES', forward: startNode(links[i]) = nodes(path)[i]}] AS links
