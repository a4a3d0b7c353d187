// Senses as a graph
// A lemma ties a word to one synset. These are the four most used senses; click one to read all of its definition.
WITH 'bank' AS typed
OPTIONAL MATCH (word:Word) WHERE toLower(typed) IN [word.name, word.name + 's'] + coalesce(word.forms, [])
WITH word ORDER BY word.name <> toLower(typed), word.lang <> 'en' LIMIT 1
OPTIONAL MATCH path = (word)-[:HAS_LEMMA]->(lemma:Lemma)-[:IN_SYNSET]->(:Synset)
RETURN coalesce(path, 'No wordnet here has this word; try its base form.') AS senses
ORDER BY lemma.count DESC, lemma.number LIMIT 4
