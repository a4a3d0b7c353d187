UNWIND $name AS name
CREATE (e:Entity {source: $source, name: name})
RETURN collect(id(e)) AS node
