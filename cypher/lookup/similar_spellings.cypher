// Keys that a mistyped one may have meant: about as long, and starting or ending alike.
MATCH (n:{{label}}) WITH n, toStringOrNull(n[$key]) AS key
WHERE abs(size(key) - size($typed)) <= 3 AND (toLower(left(key, 1)) = left($typed, 1) OR right(key, 2) = right($typed, 2))
  AND ($lang IS NULL OR n.lang = $lang) AND (n[$model] IS NOT NULL OR EXISTS { (n)-[:NEAR {model: $model}]->() })
RETURN collect(key) AS keys
