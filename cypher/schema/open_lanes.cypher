// Deleting an earlier writer's lanes waits for its last transactions, and refuses it any more.
OPTIONAL MATCH (old:KgembedLane) DELETE old
WITH count(*) AS deleted
UNWIND range(0, $lanes - 1) AS lane
CREATE (:KgembedLane {turn: $turn, lane: lane})
