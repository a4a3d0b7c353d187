// The shortest ways from each sense of one word to each sense of another, by the pointers of one wordnet.
// A pointer that mirrors another is left out, so that each way is found once.
MATCH (:Word {name: $first, lang: $first_lang})-[:HAS_LEMMA]->(a:Lemma)-[:IN_SYNSET]->(start:Synset {source: $source})
MATCH (:Word {name: $second, lang: $second_lang})-[:HAS_LEMMA]->(b:Lemma)-[:IN_SYNSET]->(end:Synset {source: $source})
WITH a, b, start, end ORDER BY a.number * b.number LIMIT 30
CALL (start, end) {
  MATCH path = allShortestPaths((start)-[links:IN_SYNSET|HYPERNYM|INSTANCE_HYPERNYM|MEMBER_HOLONYM|PART_HOLONYM
    |SUBSTANCE_HOLONYM|TOPIC_DOMAIN|ATTRIBUTE|ENTAILMENT|CAUSE|ALSO_SEE|VERB_GROUP|SIMILAR_TO|EQ_SYNONYM
    |ANTONYM|DERIVATION|PERTAINYM|PARTICIPLE*0..10]-(end))
  RETURN path, links LIMIT 40
}
RETURN a.number * b.number AS rarity,
       [n IN nodes(path) | {name: n.name, synset: n:Synset, degree: COUNT { (n)-->(:Synset) }}] AS nodes,
       [i IN range(0, size(links) - 1) | {type: type(links[i]), forward: startNode(links[i]) = nodes(path)[i]}] AS links
