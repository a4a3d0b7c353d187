"""Function words, which say nothing of what a text is about."""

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

_WITH_MEANING = """
    above again against before below between down few more most off once out over own same through too under up
"""
# A wordnet lacks most of these, and they must not pass for misspellings or compounds: `cannot` is no `cannon`.
_OTHER_CLOSED_CLASSES = """
    although amid amidst among amongst anybody anyone anything beside cannot despite else everybody everyone everything
    hers might must oneself onto others ought per shall since somebody thee thou though thy toward towards unless unto
    upon versus via whatever whenever whereas whereby wherein wherever whether whichever whilst whoever without
"""
_IN_RUNNING_TEXT = GLOSS_STOP_WORDS.union(STOP_WORDS, _OTHER_CLOSED_CLASSES.split()) - set(_WITH_MEANING.split())

# Articles, and the commonest prepositions, conjunctions, pronouns and auxiliaries. A wordnet has many of them by
# accident: Spanish `la` is also a note, and Danish `for` a lining.
_IN_OTHER_LANGUAGES = {
    "ca": "a al amb com d de del el els en es és i l la les o per què que ser un una",
    "da": "af at de den der det en er et for fra han har hun i ikke jeg man med og om på sig som til var ved",
    "de": "an auf das dem den der des die ein eine einem einen einer es für im in ist mit oder sich und von zu",
    "es": """a al algo como con de del el en era es esta este fue ha la las le lo los me mi muy no o para pero por que
        se si sin sobre son su sus te tu un una unas unos y ya yo""",
    "fr": "a à au aux avec ce dans de des du elle en est et il l la le les ne ou par pas pour que qui se sur un une",
    "it": "a al che con da del della di e è gli i il in l la le lo non o per si su un una uno",
    "nl": "aan dat de die een en het in is met niet of om op te van voor zijn",
    "pt": "a ao as com da das de do dos e é em na no o os ou para por que se um uma",
    "sv": "att av de den det en ett för han har hon i inte jag med och om på som till var är",
}


def function_words(lang: str) -> frozenset[str]:
    """Return the words that are passed over in a language's running text. Not every language has such a list."""
    if lang == "en":
        return _IN_RUNNING_TEXT
    return frozenset(_IN_OTHER_LANGUAGES.get(lang.partition("-")[0], "").split())
