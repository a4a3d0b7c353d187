// Path between two words
// The shortest way through lemmas and synsets.
// :params {first: 'dog', second: 'cat'}
MATCH (first:Word {name: $first}), (second:Word {name: $second}) WHERE first <> second
MATCH path = shortestPath((first)-[links*..30]-(second))
WHERE none(link IN links WHERE type(link) IN ['ASSOCIATES', 'NEAR'])
RETURN path
