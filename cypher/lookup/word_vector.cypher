MATCH (n:Word {name: $word, lang: $lang}) RETURN n[$model] AS vector, n[$model + '_uses'] AS uses
