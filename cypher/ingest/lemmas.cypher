UNWIND range(0, size($word) - 1) AS i
MATCH (w) WHERE id(w) = $word[i]
MATCH (s) WHERE id(s) = $synset[i]
CREATE (w)-[:HAS_LEMMA]->(l:Lemma {
  source: $source, name: $name[i], key: $key[i], number: $number[i], count: $count[i], forms: $forms[i]
})-[:IN_SYNSET]->(s)
RETURN collect(id(l)) AS node
