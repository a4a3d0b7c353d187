// Quantization would perturb the scores that queries turn into cosines. Synonyms have nearly equal vectors,
// in which a search with a small k gets stuck unless the index has more links than it has by default.
CREATE VECTOR INDEX {{index}} IF NOT EXISTS FOR (n:{{label}}) ON n.{{model}}
OPTIONS {indexConfig: {
  `vector.dimensions`: $dimension, `vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false,
  `vector.hnsw.m`: 32, `vector.hnsw.ef_construction`: 200
}}
