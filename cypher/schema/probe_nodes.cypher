// Never committed.
CREATE (n:{{label}})-[r:KgembedProbe]->(n)
SET n.kgembed = true, r.kgembed = true
DELETE r, n
