UNWIND range(0, size($digests) - 1) AS i
MERGE (page:KgembedLedger {name: $ledger, page: $first + i})
SET page.digests = $digests[i]
