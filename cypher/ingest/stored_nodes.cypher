MATCH (n:{{label}} {source: $source}) WHERE id(n) % $parts = $part
RETURN collect(id(n)) AS node, collect([name IN $properties | n[name]]) AS values,
       collect([name IN keys(n) WHERE name <> 'source' AND NOT name IN $properties]) AS other_properties,
       collect([label IN labels(n) WHERE label <> $label]) AS other_labels
