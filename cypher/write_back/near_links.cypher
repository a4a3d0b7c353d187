MATCH (head:Word {kgembed: true})-[r:NEAR {model: $model}]->(tail:Word {kgembed: true}) WHERE id(r) % $parts = $part
RETURN collect(id(r)) AS link, collect(coalesce(head.name + '@' + head.lang, '')) AS head,
       collect(coalesce(tail.name + '@' + tail.lang, '')) AS tail
