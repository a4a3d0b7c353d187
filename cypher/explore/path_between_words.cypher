// Path between two words
// The shortest way through lemmas and synsets.
WITH ['dog', 'cat'] AS pair
WITH [typed IN pair | COLLECT {
  MATCH (word:Word) WHERE toLower(typed) IN [word.name, word.name + 's'] + coalesce(word.forms, [])
  RETURN word ORDER BY word.name <> toLower(typed), word.lang <> 'en'
}[0]] AS words
WITH words[0] AS first, words[1] AS second
OPTIONAL CALL (first, second) {
  WITH first, second WHERE first <> second
  MATCH path = shortestPath((first)-[links*..30]-(second))
  WHERE none(link IN links WHERE type(link) IN ['ASSOCIATES', 'NEAR'])
  RETURN path
}
RETURN coalesce(path, 'No path: name two different words that a wordnet here has.') AS way
