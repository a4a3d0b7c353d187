MATCH (model:KgembedModel) RETURN properties(model) AS model ORDER BY model.written, model.name
