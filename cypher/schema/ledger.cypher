MATCH (page:KgembedLedger {name: $ledger}) WHERE page.page IN $pages RETURN page.digests AS digests
