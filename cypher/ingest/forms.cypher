// A word lists the irregular forms of all its lemmas, whichever source they are from.
UNWIND $node AS node
MATCH (w:Word {kgembed: true}) WHERE id(w) = node
WITH w, COLLECT {
  MATCH (w)-[:HAS_LEMMA]->(l:Lemma) UNWIND l.forms AS form RETURN DISTINCT form ORDER BY form
} AS forms
SET w.forms = CASE WHEN forms <> [] THEN forms END
