// Never committed: setting a property holds the node's lock until the transaction ends.
MATCH (store:KgembedStore) SET store.locked = true
