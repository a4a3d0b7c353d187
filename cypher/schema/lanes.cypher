MATCH (lane:KgembedLane {turn: $turn}) RETURN lane.lane AS lane
