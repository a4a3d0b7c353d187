MATCH (w:Word) WHERE w.forms IS NOT NULL AND w.lang = $lang
UNWIND [form IN w.forms WHERE form IN $forms] AS form
WITH form, w.name AS base ORDER BY base
RETURN form, collect(base) AS bases
