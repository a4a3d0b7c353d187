// Antonyms that come to mind first
// The wordnet's antonym pairs, by how often one is the response to the other. This needs SWOW.
OPTIONAL MATCH (cue:Word)-[:HAS_LEMMA]->(:Lemma)-[:ANTONYM]->(:Lemma)<-[:HAS_LEMMA]-(response:Word)<-[link]-(cue)
WHERE type(link) = 'ASSOCIATES'
RETURN DISTINCT coalesce(cue.name, 'No associations: load SWOW with kgembed ingest swow.') AS cue,
       response.name AS response, round(properties(link)['strength'], 3) AS strength
ORDER BY strength DESC, cue LIMIT 15
