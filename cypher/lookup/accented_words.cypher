// The words of a language that have any letter outside ASCII, and begin with one of these letters.
MATCH (w:Word) WHERE w.lang = $lang
WITH w.name AS name WHERE left(normalize(name, NFD), 1) IN $initials AND NOT name =~ '\\p{ASCII}*'
RETURN collect(name) AS names
