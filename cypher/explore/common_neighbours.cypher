// Useful neighbours
// Most words of a wordnet are rare. Like the command kgembed neighbours, this moves common words up the list.
CYPHER 25 WITH 'happy' AS typed
OPTIONAL MATCH (word:Word) WHERE toLower(typed) IN [word.name, word.name + 's'] + coalesce(word.forms, [])
WITH word ORDER BY word.name <> toLower(typed), word.lang <> 'en' LIMIT 1
OPTIONAL MATCH (near:Word) SEARCH near IN (VECTOR INDEX fuse FOR word.fuse LIMIT 200) SCORE AS score
WHERE near <> word AND near.lang = word.lang
WITH near, 2 * score - 1 AS cosine, reduce(total = 0, uses IN near.fuse_uses | total + uses) AS uses
RETURN coalesce(near.name, 'The model lacks this word; try its base form.') AS neighbour, round(cosine, 3) AS cosine
ORDER BY cosine * (1 + 0.1 * log(1 + uses)) DESC LIMIT 10
