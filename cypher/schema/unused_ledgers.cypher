WITH COLLECT { MATCH (record:KgembedSource|KgembedModel) WHERE record.ledger IS NOT NULL RETURN record.ledger } AS used
MATCH (page:KgembedLedger) WHERE id(page) % $parts = $part AND NOT page.name IN used
RETURN collect(id(page)) AS node
