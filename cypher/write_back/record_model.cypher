// `written` rises past every model's, even within one millisecond or after the clock was set back.
OPTIONAL MATCH (other:KgembedModel)
WITH max(other.written) AS latest
MERGE (model:KgembedModel {name: $name})
SET model += $properties, model.written = CASE WHEN latest >= timestamp() THEN latest + 1 ELSE timestamp() END
