// Nearest neighbours
// The words closest to a word by cosine, from the vector index of the model fuse.
CYPHER 25 WITH 'dog' AS typed
OPTIONAL MATCH (word:Word) WHERE toLower(typed) IN [word.name, word.name + 's'] + coalesce(word.forms, [])
WITH word ORDER BY word.name <> toLower(typed), word.lang <> 'en' LIMIT 1
OPTIONAL MATCH (near:Word) SEARCH near IN (VECTOR INDEX fuse FOR word.fuse LIMIT 11) SCORE AS score
WHERE near <> word
RETURN coalesce(near.name, 'The model lacks this word; try its base form.') AS neighbour,
       round(2 * score - 1, 3) AS cosine
ORDER BY cosine DESC LIMIT 10
