MATCH (source:KgembedSource) RETURN properties(source) AS source ORDER BY source.name
