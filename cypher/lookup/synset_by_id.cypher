MATCH (s:Synset) WHERE s.id IN $ids AND s.source = $source RETURN s.name AS synset
