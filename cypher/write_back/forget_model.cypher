MATCH (model:KgembedModel {name: $name}) DELETE model
