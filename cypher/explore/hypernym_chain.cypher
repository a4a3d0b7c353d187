// Hypernym chain
// From a synset up to the most general one.
// :params {synset: 'dog.n.01'}
MATCH path = (:Synset {name: $synset})-[:HYPERNYM|INSTANCE_HYPERNYM*]->(top:Synset)
WHERE NOT EXISTS { (top)-[:HYPERNYM|INSTANCE_HYPERNYM]->() }
RETURN path
