CREATE CONSTRAINT kgembed_store IF NOT EXISTS FOR (n:KgembedStore) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT kgembed_source IF NOT EXISTS FOR (n:KgembedSource) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT kgembed_model IF NOT EXISTS FOR (n:KgembedModel) REQUIRE n.name IS UNIQUE;
MERGE (store:KgembedStore {name: 'kgembed'}) ON CREATE SET store.format = $format
