// Associations beside the taxonomy
// A cue's strongest responses, and how the wordnet relates each to the cue, if it does. This needs SWOW.
WITH 'dog' AS typed
OPTIONAL MATCH (word:Word) WHERE toLower(typed) IN [word.name, word.name + 's'] + coalesce(word.forms, [])
WITH word ORDER BY word.name <> toLower(typed), word.lang <> 'en' LIMIT 1
OPTIONAL MATCH (word)-[link]->(response:Word) WHERE type(link) = 'ASSOCIATES'
WITH word, response, properties(link)['strength'] AS strength ORDER BY strength DESC, response.name LIMIT 15
RETURN coalesce(response.name, 'No responses: load SWOW with kgembed ingest swow, or try another cue.') AS response,
       round(strength, 3) AS strength, COLLECT {
  MATCH (word)-[:HAS_LEMMA]->()-[:IN_SYNSET]->(:Synset)-[r*0..1]->(:Synset)<-[:IN_SYNSET]-()<-[:HAS_LEMMA]-(response)
  RETURN DISTINCT coalesce(type(r[0]), 'SYNONYM')
} AS in_wordnet
