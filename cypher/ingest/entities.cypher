UNWIND range(0, size($name) - 1) AS i
CREATE (e:Entity {
  source: $source, name: $name[i], title: $title[i], synonyms: $synonyms[i], text: $text[i], features: $features[i]
})
RETURN collect(id(e)) AS node
