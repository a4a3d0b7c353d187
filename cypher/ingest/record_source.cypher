MERGE (source:KgembedSource {name: $name})
SET source += $properties,
    source.written = CASE WHEN source.written >= timestamp() THEN source.written + 1 ELSE timestamp() END
