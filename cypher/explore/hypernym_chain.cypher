// Hypernym chain
// From a word's first sense up to the most general synset.
WITH 'dog' AS typed
OPTIONAL MATCH (word:Word) WHERE toLower(typed) IN [word.name, word.name + 's'] + coalesce(word.forms, [])
WITH word ORDER BY word.name <> toLower(typed), word.lang <> 'en' LIMIT 1
OPTIONAL MATCH (word)-[:HAS_LEMMA]->(lemma:Lemma)-[:IN_SYNSET]->(synset:Synset)
WITH synset ORDER BY synset.pos <> 'n', lemma.number LIMIT 1
OPTIONAL MATCH path = (synset)-[:HYPERNYM|INSTANCE_HYPERNYM*0..]->(top:Synset)
WHERE NOT EXISTS { (top)-[:HYPERNYM|INSTANCE_HYPERNYM]->() }
RETURN coalesce(path, 'No wordnet here has this word; try its base form.') AS chain
ORDER BY length(path) LIMIT 1
