MATCH (store:KgembedStore) RETURN store.format AS format
