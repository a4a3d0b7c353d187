"""Every query that kgembed runs, one `.cypher` file each."""
