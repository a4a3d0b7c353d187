// For each set of labels, the given values that a property has on nodes with those labels and all the given links.
UNWIND $labels AS labels
MATCH (n:$(labels))
WITH n, toStringOrNull(n[$property]) AS value
WHERE value IN $values AND all(link IN $links WHERE EXISTS {
  (n)-[r]-() WHERE (size(link.types) = 0 OR type(r) IN link.types)
    AND ((link.outgoing AND startNode(r) = n) OR (link.incoming AND endNode(r) = n))
})
RETURN labels(n) AS labels, collect(DISTINCT value) AS values
