UNWIND range(0, size($word) - 1) AS i
MATCH (w:Word) WHERE id(w) = $word[i] AND toStringOrNull(w.name) = $word_key[i]
MATCH (s:Synset) WHERE id(s) = $synset[i] AND toStringOrNull(s.id) = $synset_key[i]
CREATE (w)-[:HAS_LEMMA]->(l:Lemma {
  source: $source, name: $name[i], key: $key[i], number: $number[i], count: $count[i], forms: $forms[i]
})-[:IN_SYNSET]->(s)
RETURN collect(id(l)) AS node, size($word) - count(*) AS missed
