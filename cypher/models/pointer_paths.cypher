// The shortest ways from each sense of one word to each sense of another, by the pointers of one wordnet.
MATCH (:Word {name: $first, lang: $first_lang})-[:HAS_LEMMA]->(a:Lemma)-[:IN_SYNSET]->(start:Synset {source: $source})
MATCH (:Word {name: $second, lang: $second_lang})-[:HAS_LEMMA]->(b:Lemma)-[:IN_SYNSET]->(end:Synset {source: $source})
WITH a, b, start, end ORDER BY a.number * b.number LIMIT 60
MATCH path = shortestPath((start)-[links*0..10]-(end))
WHERE none(link IN links WHERE type(link) IN ['HAS_LEMMA', 'ASSOCIATES', 'NEAR'])
RETURN a.number * b.number AS rarity,
       [n IN nodes(path) | {name: n.name, synset: n:Synset, degree: COUNT { (n)-->(:Synset) }}] AS nodes,
       [i IN range(0, size(links) - 1) | {type: type(links[i]), forward: startNode(links[i]) = nodes(path)[i]}] AS links
