MATCH (n:Word {name: $word, lang: $lang}) RETURN id(n) AS node, n[$model] AS vector
