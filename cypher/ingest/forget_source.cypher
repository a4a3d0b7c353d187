MATCH (source:KgembedSource {name: $name}) DELETE source
