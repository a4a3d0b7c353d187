// Antonyms that come to mind first
// The wordnet's antonym pairs, by how often one is the response to the other. Needs SWOW.
// :params {k: 15}
MATCH (cue:Word)-[:HAS_LEMMA]->(:Lemma)-[:ANTONYM]->(:Lemma)<-[:HAS_LEMMA]-(response:Word),
      (cue)-[a:ASSOCIATES]->(response)
RETURN DISTINCT cue.name AS cue, response.name AS response, a.strength AS strength
ORDER BY strength DESC, cue LIMIT $k
