MATCH (e:Entity) WHERE e.source IN $sources RETURN collect(id(e)) AS node
