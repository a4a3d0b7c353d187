// Quantization would perturb the scores that queries turn into cosines. Synonyms have nearly equal vectors, among
// which a search with a small k gets stuck. Widening every search costs far less than building more links.
CREATE VECTOR INDEX {{index}} IF NOT EXISTS FOR (n:{{label}}) ON n.{{model}}
OPTIONS {indexConfig: {
  `vector.dimensions`: $dimension, `vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false,
  `vector.hnsw.m`: 16, `vector.hnsw.ef_construction`: 64, `vector.default_search_expansion_factor`: 5.0
}}
