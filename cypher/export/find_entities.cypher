UNWIND $names AS name
MATCH (e:Entity {name: name}) WHERE e.source IN $sources
RETURN collect(name) AS name
