"""English function words, which say nothing of what a text is about."""

_DETERMINERS = "a all an any both each few more most no other own same some such that the these this those"
_PRONOUNS = """
    i me my myself we our ours ourselves you your yours yourself yourselves he him his himself she her hers herself
    it its itself they them their theirs themselves what which who whom
"""
_AUXILIARIES = "am are be been being is was were did do does doing had has have having can should will"
_PREPOSITIONS = """
    about above after against at before below between by down during for from in into of off on out over through to
    under until up with
"""
_CONJUNCTIONS = "and as because but if nor or than while"
_ADVERBS = "again further here how just not now once only so then there too very when where why"
_NEGATED = "ain aren couldn didn doesn don hadn hasn haven isn mightn mustn needn shan shouldn wasn weren won wouldn"
_CONTRACTIONS = "it's she's should've that'll you'd you'll you're you've"
# What is left of `we'll` or `o'clock` when a word is split at its apostrophe.
_CLITICS = "d ll m o re s t ve y"

_GROUPS = (_DETERMINERS, _PRONOUNS, _AUXILIARIES, _PREPOSITIONS, _CONJUNCTIONS, _ADVERBS, _CONTRACTIONS, _CLITICS)

STOP_WORDS = frozenset(
    [word for group in (*_GROUPS, _NEGATED) for word in group.split()] + [f"{verb}'t" for verb in _NEGATED.split()]
)

_IN_GLOSSES = """
    a about after all also an and any are as at be been being but by can could do does e especially etc for from g had
    has have having he her him his i if in into is it its may me my no not of often on one or other our she so some
    someone something such than that the their them then there these they this those to typically us used usually very
    was we were what when where which who whose will with would you your
"""

# A definition needs its own list. It keeps `above` and `against`, which can be the point of a definition, and drops
# a lexicographer's fillers. Many of these are in WordNet by accident: `a` as a vitamin, `who` as an organisation.
GLOSS_STOP_WORDS = frozenset(_IN_GLOSSES.split())
