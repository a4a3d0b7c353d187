// Senses of a word
// Each meaning of a word is a synset, with a definition and the words that share it.
WITH 'bank' AS typed
OPTIONAL MATCH (word:Word) WHERE toLower(typed) IN [word.name, word.name + 's'] + coalesce(word.forms, [])
WITH word ORDER BY word.name <> toLower(typed), word.lang <> 'en' LIMIT 1
OPTIONAL MATCH (word)-[:HAS_LEMMA]->(lemma:Lemma)-[:IN_SYNSET]->(sense:Synset)
RETURN coalesce(sense.definition, 'No wordnet here has this word; try its base form.') AS definition,
       sense.name AS synset, [(sense)<-[:IN_SYNSET]-(other) | other.name] AS words
ORDER BY sense.pos, lemma.number
