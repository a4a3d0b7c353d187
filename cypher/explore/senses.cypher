// Senses of a word
// Each lemma ties the word to one synset, and carries its sense number.
// :params {word: 'bank'}
MATCH path = (:Word {name: $word})-[:HAS_LEMMA]->(:Lemma)-[:IN_SYNSET]->(:Synset)
RETURN path
