UNWIND $node AS node
MATCH (page:KgembedLedger) WHERE id(page) = node
DELETE page
