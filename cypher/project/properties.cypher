// The properties of a label's nodes, with how many nodes have each.
MATCH (n:{{label}}) UNWIND keys(n) AS property
RETURN property, count(*) AS nodes
