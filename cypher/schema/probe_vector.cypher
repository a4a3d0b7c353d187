// Never committed.
MATCH (n:{{label}}) WITH n LIMIT 1
CALL db.create.setNodeVectorProperty(n, $name, [1.0])
REMOVE n.{{name}}
