MERGE (source:KgembedSource {name: $name}) SET source += $properties
