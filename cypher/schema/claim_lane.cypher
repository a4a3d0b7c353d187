// The first SET locks the lane, so the receipt is read only once an earlier attempt has committed or failed.
MATCH (lane:KgembedLane {turn: $turn, lane: $lane})
SET lane.claim = $receipt
WITH lane, lane.receipt AS last_receipt
SET lane.receipt = $receipt
RETURN last_receipt
