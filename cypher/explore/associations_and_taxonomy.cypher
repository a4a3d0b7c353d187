// Associations beside the taxonomy
// A cue's strongest responses, and how the wordnet relates each to the cue, if it does. Needs SWOW.
// :params {word: 'dog'}
MATCH (cue:Word {name: $word})-[a:ASSOCIATES]->(response:Word)
RETURN response.name AS response, a.strength AS strength, COLLECT {
  MATCH (cue)-[:HAS_LEMMA]->()-[:IN_SYNSET]->(:Synset)-[r*0..1]->(:Synset)<-[:IN_SYNSET]-()<-[:HAS_LEMMA]-(response)
  RETURN DISTINCT coalesce(type(r[0]), 'SYNONYM')
} AS in_wordnet
ORDER BY strength DESC, response LIMIT 15
