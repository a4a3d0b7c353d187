MATCH (lane:KgembedLane {turn: $turn}) DELETE lane
