MATCH (model:KgembedModel)
RETURN [key IN keys(model) WHERE key <> 'unplaced' | [key, model[key]]] AS properties
ORDER BY model.written, model.name
