import unicodedata

import pytest

from kgembed.text import tokens

SPLITTERS = [tokens.words, tokens.words_and_line_ends, tokens.word_parts, tokens.treebank_tokens]


@pytest.mark.parametrize("split", SPLITTERS)
@pytest.mark.parametrize(
    "text", ["कुत्ता एक पालतू जानवर है", "நாய் ஒரு விலங்கு", "كَلْبٌ صَغِيرٌ", "שָׁלוֹם עוֹלָם", "café crème", "𑀓𑀼𑀓𑁆𑀓𑀼𑀭 𑀅"]
)
def test_words_stay_whole_in_any_script(split, text):
    expected = unicodedata.normalize("NFC", text).split()
    assert split(unicodedata.normalize("NFD", text)) == expected
    assert all(map(tokens.is_word, expected))


def test_english_is_split_in_each_way():
    text = "Don\N{RIGHT SINGLE QUOTATION MARK}t re-use\nJo's 2 -- dogs!"
    assert tokens.words(text) == ["don't", "re-use", "jo's", "2", "dogs"]
    assert tokens.words_and_line_ends(text) == ["don't", "re-use", "\n", "jo's", "2", "dogs"]
    assert tokens.word_parts(text) == ["don", "t", "re", "use", "jo", "s", "2", "dogs"]
    assert " ".join(tokens.treebank_tokens(text)) == "do n't re - use jo 's 2 - - dogs !"
