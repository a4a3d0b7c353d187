"""The language codes and spellings of multilingual wordnets, turned into those that people type."""

import re

from kgembed.text.words import language_tag

# Wordnets name one member of a macrolanguage, where users and other data name the language itself.
_USUAL_TAGS = {"cmn": "zh", "cmn-hans": "zh", "als": "sq", "arb": "ar", "zsm": "ms", "pes": "fa", "swh": "sw"}
_CHINESE = ("zh", "cmn", "qcn")


def wordnet_language(code: str) -> str:
    """Return the short tag for a wordnet's language code: `da` for `dan`, `zh` for `cmn` and `cmn-Hans`."""
    return _USUAL_TAGS.get(code.lower()) or language_tag(code)


def as_typed(lemma: str, lang: str) -> str:
    """Return a lemma without the `+` that Chinese wordnets put between its parts. That of `C++` stays."""
    if lang.partition("-")[0] not in _CHINESE:
        return lemma
    return re.sub(r"(?<=[^\x00-\x7f])\+(?=\w)|(?<=\w)\+(?=[^\x00-\x7f])", "", lemma)
