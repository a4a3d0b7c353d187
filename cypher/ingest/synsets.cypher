UNWIND range(0, size($id) - 1) AS i
CREATE (s:Synset {
  source: $source, id: $id[i], name: $name[i], pos: $pos[i],
  definition: $definition[i], examples: $examples[i], ili: $ili[i]
})
RETURN collect(id(s)) AS node
