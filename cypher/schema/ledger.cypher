MATCH (page:KgembedLedger {name: $ledger}) WHERE page.page IN $pages RETURN page.page AS page, page.digests AS digests
