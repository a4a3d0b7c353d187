MERGE (model:KgembedModel {name: $name}) SET model += $properties, model.written = timestamp()
