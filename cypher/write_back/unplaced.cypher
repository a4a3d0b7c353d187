MATCH (model:KgembedModel {name: $name}) RETURN coalesce(model.unplaced, []) AS keys
