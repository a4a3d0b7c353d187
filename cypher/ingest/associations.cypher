UNWIND range(0, size($cue) - 1) AS i
MATCH (cue) WHERE id(cue) = $cue[i]
MATCH (response) WHERE id(response) = $response[i]
CREATE (cue)-[:ASSOCIATES {
  source: $source, count: $count[i], strength: $strength[i], r1: $r1[i], r2: $r2[i], r3: $r3[i]
}]->(response)
