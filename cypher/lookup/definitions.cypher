// The definitions of those of these synsets that have a model's vector.
MATCH (s:Synset) WHERE s.name IN $names AND s.source = $source AND s[$model] IS NOT NULL
RETURN s.name AS synset, s.definition AS definition
