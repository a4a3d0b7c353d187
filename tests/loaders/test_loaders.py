"""Files as people have them give the same source as clean ones, or a message that names the cause."""

import gzip
import zipfile

import mini_wordnet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgembed import KgembedError
from kgembed.source import read_source

STRENGTHS = [
    ["cue", "response", "R123", "N", "R123.Strength"],
    ["bible", "Book", "3", "6", "0.5"],
    ["bible", "book", "1", "6", "0.167"],
    ["bible", "null", "2", "6", "0.333"],
    ["null", "nan", "2", "4", "0.5"],
    ["null", '"', "1", "4", "0.25"],
    ["null", "NA", "1", "4", "0.25"],
    ["quote", '"', "5", "5", "1"],
]
PARTICIPANTS = """"","id","participantID","age","gender","nativeLanguage","country","education","created_at","cue","R1","R2","R3"
"1",1,777001,33,"Fe","Klingon","Atlantis",NA,"2011-08-12","dog","cat","bone, big",NA
"2",2,777002,44,"Ma","Klingon","Atlantis",5,"2011-08-13","dog","Bone","cat","na"
"3",3,777003,55,"Ma","Klingon","Atlantis",5,"2011-08-14","x","x","No more responses","No more responses"
"4",4,777004,66,"Ma","Klingon","Atlantis",5,"2011-08-15","cat","Unknown word",NA,NA
"""  # noqa: E501


def joined(rows, separator="\t", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def spreadsheet(rows, separator):
    quoted = [['"' + cell.replace('"', '""') + '"' if {*cell} & {'"', separator} else cell for cell in r] for r in rows]
    return joined(quoted, separator, "\r\n")


RESAVED = {
    "semicolons": lambda rows: joined(rows, ";"),
    "excel commas": lambda rows: spreadsheet(rows, ","),
    "excel tabs": lambda rows: spreadsheet(rows, "\t"),
    "crlf": lambda rows: joined(rows, end="\r\n"),
    "bom": lambda rows: "\ufeff" + joined(rows),
    "header case": lambda rows: joined([[cell.upper() for cell in rows[0]], *rows[1:]]),
    "blank rows": lambda rows: joined([[""], rows[0], [""] * len(rows[0]), *rows[1:], [""]]),
    "title": lambda rows: "My data, version 2\n\n" + joined(rows),
    "padded title": lambda rows: spreadsheet([["My data", *[""] * (len(rows[0]) - 1)], *rows], ";"),
    "empty last columns": lambda rows: joined([[*row, "", ""] for row in rows]),
    "no last newline": lambda rows: joined(rows).rstrip("\n"),
}


@pytest.fixture
def load(tmp_path):
    def write_and_read(loader, text, name="data.csv", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_source(loader, tmp_path / name, options)

    return write_and_read


def rows_of(table, *names):
    return list(zip(*(table[name] for name in names), strict=True))


def test_strength_table_keeps_every_word_and_sums_case_variants(load):
    source = load("swow", joined(STRENGTHS))
    assert rows_of(source.associations, "cue", "response", "count", "r1") == [
        ("bible", "book", 4, None),
        ("bible", "null", 2, None),
        ("null", '"', 1, None),
        ("null", "na", 1, None),
        ("null", "nan", 2, None),
        ("quote", '"', 5, None),
    ]
    assert source.associations["strength"][0] == pytest.approx(4 / 6)
    assert (source.report["rows read"], source.report["responses"], source.version) == (7, 15, "R123")
    assert "NC-ND" in source.licence


@pytest.mark.parametrize("resave", RESAVED.values(), ids=RESAVED)
@pytest.mark.parametrize(
    ("loader", "rows"),
    [
        ("swow", STRENGTHS),
        ("triples", [["head", "relation", "tail"], ["00260881", "is a", "nan"], ["nan", "r", "New York"]]),
    ],
)
def test_resaved_tables_give_the_same_source(load, loader, rows, resave):
    assert load(loader, resave(rows)).checksum() == load(loader, joined(rows)).checksum()


def test_participant_file_keeps_positions_and_no_personal_data(load):
    source = load("swow", PARTICIPANTS)
    assert rows_of(source.associations, "cue", "response", "count", "r1", "r2", "r3") == [
        ("dog", "bone", 1, 1, 0, 0),
        ("dog", "bone, big", 1, 0, 1, 0),
        ("dog", "cat", 2, 1, 1, 0),
        ("dog", "na", 1, 0, 0, 1),
        ("x", "x", 1, 1, 0, 0),
    ]
    assert source.report["dropped: rows with no response"] == 1
    assert source.report["dropped: responses marked as missing or unknown"] == 6
    assert not any(secret in repr(source) for secret in ("7770", "Klingon", "Atlantis", "2011"))


def test_a_malformed_participant_row_is_named_but_not_quoted(load):
    with pytest.raises(KgembedError, match="line 3") as raised:
        load("swow", PARTICIPANTS[: PARTICIPANTS.index('"2011-08-13"')])
    assert "Klingon" not in str(raised.value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ctr;recodedPP_ID;cue;asso1;asso2;asso3\n1;9;hond;kat;x;x\n", ("hond", "kat", 1, 1)),
        ("cue,response,R123.Strength\n狗,猫,0.25\n", ("狗", "猫", None, None)),
        ("id,cue,response_1,response_corrected_1\n7,Hund,Katse,Katze\n8,Hund,NA,NA\n", ("hund", "katze", 1, 1)),
        ('"","cue","R1Raw","R1","R2"\n"1","dog","catt","cat","#Missing"\n', ("dog", "cat", 1, 1)),
        ("CUE, TARGET, #G, #P, FSG\nDOG, CAT, 150, 104, .693\n", ("dog", "cat", 104, None)),
        ("Stimulus;Response;Votes\ndog;cat;12\n", ("dog", "cat", 12, None)),
        ("dog\tcat\t7\ndog\tCat\t2\n", ("dog", "cat", 9, None)),
        ("cue,response\ndog,cat\ndog,cat\n", ("dog", "cat", 2, None)),
    ],
)
def test_other_association_layouts(load, text, expected):
    assert rows_of(load("swow", text).associations, "cue", "response", "count", "r1") == [expected]


def test_official_zip_is_read_by_its_balanced_participant_file(tmp_path, load):
    with zipfile.ZipFile(tmp_path / "SWOW-EN18.zip", "w") as archive:
        archive.writestr("strength.SWOW-EN.R123.20180827.csv", joined(STRENGTHS))
        archive.writestr("SWOW-EN.R100.20180827.csv", PARTICIPANTS)
        archive.writestr("cueStats.SWOW-EN.R1.20180827.csv", "cue,coverage\n")
        archive.writestr("SWOW-EN.complete.20180827.csv", PARTICIPANTS + PARTICIPANTS.split("\n", 1)[1])
    assert read_source("swow", tmp_path / "SWOW-EN18.zip").checksum() == load("swow", PARTICIPANTS).checksum()


def test_a_strength_table_cut_between_rows_is_noticed(load):
    rows = [[f"cue{n}", response, "1", "2", "0.5"] for n in range(20) for response in "ab"]
    with pytest.raises(KgembedError, match=r"line 40: .*cut short"):
        load("swow", joined([STRENGTHS[0], *rows[:-1]]))


@pytest.mark.parametrize(
    ("loader", "content", "message"),
    [
        ("swow", "cue\tresponse\tcount\ndog\tcat\t1\ndog\tbone\n", "line 3"),
        ("swow", "cue\tresponse\tcount\ndog\tcat\tmany\n", "line 2: the count"),
        ("swow", "cue\tresponse\tcount\ndog\tcat\t-1\n", "line 2: the count"),
        ("swow", "cue;response;count\ndog;cat;1.000\n", "line 2: the count"),
        ("swow", "", "is empty"),
        ("swow", "cue,response,count\n", "no associations"),
        ("swow", "cue,response\ncafé,x\n".encode("cp1252"), "UTF-8"),
        ("swow", "cue,response\ncafé,x\n".encode("utf-16"), "UTF-8"),
        ("triples", "a\tr\tb\nc\tr\td\ne\tr\n", "line 3"),
        ("triples", "a\tr\nc\tr\td\ne\tr\tf\n", "line 1"),
        ("triples", 'a,r,b\nc,r,"d\ne,r,f\n', "line 2"),
        ("triples", "a\tr\tb\tnan\n", "line 1: the weight"),
        ("triples", 'a,r,b,1.5\nb,r,c,"1,200"\n', "line 2: .*thousands"),
        ("triples", "a;r;b;1,5\nb;r;c;1.200\n", "line 2: .*thousands"),
        ("triples", "head,tail,weight\na,b,\n", "line 2: the weight"),
        ("triples", "relation,tail,weight\nr,b,1\n", "which column is the head"),
        ("swow", "cue\tR1\tN\tR1.Strength\ndog\t3\t5\t0.6\n", "header"),
        ("triples", "1\t2\t3\n2\t3\t1\n", "tail or a weight"),
        ("triples", "a\tr\t" + "b" * 200_000, "limit"),
        ("wordnet", "just some text\n", "not a wordnet"),
        ("wordnet", "00000100-n\tlemma\tting\n", "name it with `lang`"),
        ("wordnet", "# X\tdan\n00000100-n\tlemma\tting\n00000200-n\tlem", "line 3"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_files_name_the_cause(load, loader, content, message):
    with pytest.raises(KgembedError, match=message):
        load(loader, content)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a b\nb c\n", [("a", "LINKED_TO", "b", 1), ("b", "LINKED_TO", "c", 1)]),
        ("a,b,2\nb,c,3\n", [("a", "LINKED_TO", "b", 2), ("b", "LINKED_TO", "c", 3)]),
        ("a;r;b;0,5\na;r;b;1\n", [("a", "r", "b", 1.5)]),
        ("a;r;b;1,25\nb;r;c;1,125\n", [("a", "r", "b", 1.25), ("b", "r", "c", 1.125)]),
        ("0.1 r 0.2\n0.2 r 0.3\n", [("0.1", "r", "0.2", 1), ("0.2", "r", "0.3", 1)]),
        ("007\tr\t008\n", [("007", "r", "008", 1)]),
        ("Target,Source,Weight\nb,a,2\n", [("a", "LINKED_TO", "b", 2)]),
        ("subject\tnot\tobject\nup\tnot\tdown\n", [("subject", "not", "object", 1), ("up", "not", "down", 1)]),
        ("a\tb\nc\td\nsource\ttarget\n", [(*p[:1], "LINKED_TO", p[1], 1) for p in ("ab", "cd", ("source", "target"))]),
        ('a\tsays\t"b"\nc\tr\td\ne\tr\tf\n', [("a", "says", '"b"', 1), ("c", "r", "d", 1), ("e", "r", "f", 1)]),
    ],
)
def test_triple_layouts(load, text, expected):
    assert rows_of(load("triples", text).triples, "head", "relation", "tail", "weight") == expected


def test_a_folder_keeps_its_splits(tmp_path):
    (tmp_path / "train.txt").write_text("a\tr\tb\n")
    (tmp_path / "dev.tsv.gz").write_bytes(gzip.compress(b"b\tr\tc\n"))
    (tmp_path / "Test.txt").write_text("c\tr\ta\n")
    (tmp_path / "README.txt").write_text("not data")
    assert read_source("triples", tmp_path).triples["split"] == ["train", "valid", "test"]


names = st.text("ab '\"`,;<\\é#0", min_size=1, max_size=5).map(str.strip).filter(lambda name: name and name[0] != "#")


@given(st.lists(st.tuples(names, names, names), min_size=1, max_size=8, unique=True), st.sampled_from(",;\t"))
def test_any_names_survive_a_quoted_file(tmp_path_factory, triples, separator):
    path = tmp_path_factory.mktemp("any") / "triples.csv"
    rows = [("head", "relation", "tail"), *triples]
    path.write_text(joined([['"' + cell.replace('"', '""') + '"' for cell in row] for row in rows], separator))
    assert rows_of(read_source("triples", path).triples, "head", "relation", "tail") == sorted(triples)


NAMES = st.sampled_from(["a", "B", "é", "a b", "test"])


@given(st.lists(st.tuples(NAMES, NAMES, NAMES, st.sampled_from(["train", "test"]), st.floats(0.01, 0.99)), min_size=1))
def test_repeated_triples_are_summed_and_all_are_sorted(tmp_path_factory, rows):
    path, expected = tmp_path_factory.mktemp("repeats") / "triples.tsv", {}
    path.write_text(joined([("head", "relation", "tail", "split", "weight"), *(map(str, r) for r in rows)]), "utf-8")
    for *triple, weight in rows:
        expected[*triple] = expected.get(tuple(triple), 0) + weight
    found = rows_of(read_source("triples", path).triples, "head", "relation", "tail", "split", "weight")
    assert found == sorted((*triple, weight) for triple, weight in expected.items())


@given(st.sampled_from(["swow", "triples", "wordnet"]), st.text('ab1 .\t\n\r,;"#-', max_size=40))
def test_junk_is_read_or_refused_but_never_crashes(tmp_path_factory, loader, text):
    path = tmp_path_factory.mktemp("junk") / "junk.csv"
    path.write_text(text)
    try:
        source = read_source(loader, path)
    except KgembedError as error:
        assert str(path) in str(error)
    else:
        assert source.triples or source.associations


def test_princeton_files_in_a_folder_or_a_zip(mini_folder, tmp_path):
    source = read_source("wordnet", mini_folder)
    lemmas = rows_of(source.lemmas, "word", "name", "key", "number", "count", "forms")
    assert ("dog", "dog", "dog%1:05:00::", 1, 42, None) in lemmas
    assert ("frank", "Frank", "frank%1:05:01::", 2, 0, None) in lemmas
    assert ("glad", "glad", "glad%5:05:00:happy:00", 1, 0, None) in lemmas
    assert ("goose", "goose", "goose%1:05:00::", 1, 0, ["geese"]) in lemmas
    dog = ("00000300-n", "dog.n.01", "an animal that can bark", ["the dog ran"])
    assert dog in rows_of(source.synsets, "id", "name", "definition", "examples")
    with zipfile.ZipFile(tmp_path / "wordnet.zip", "w") as archive:
        for file in mini_folder.iterdir():
            archive.writestr(f"wordnet/{file.name}", file.read_text().replace("\n", "\r\n"))
    assert read_source("wordnet", tmp_path / "wordnet.zip").checksum() == source.checksum()


def test_wordnet_31_without_exception_files(tmp_path):
    folder = mini_wordnet.write(tmp_path / "dict", version="3.1")
    (folder / "noun.exc").unlink()
    source = read_source("wordnet", tmp_path)
    assert (source.version, len(source.synsets["id"])) == ("3.1", len(mini_wordnet.SYNSETS))


@pytest.mark.parametrize(
    ("file", "keep", "message"),
    [("data.noun", 400, r"data.noun, line \d+"), ("data.adv", 0, "data.adv lacks"), ("index.verb", 0, "data.verb")],
)
def test_truncated_princeton_files(tmp_path, file, keep, message):
    folder = mini_wordnet.write(tmp_path)
    (folder / file).write_text((folder / file).read_text()[:keep])
    with pytest.raises(KgembedError, match=message):
        read_source("wordnet", folder)


LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource>
<Lexicon id="x" label="X" language="en" email="x@example.com" license="CC0" version="2">
  <LexicalEntry id="e1"><Lemma writtenForm="Oak tree" partOfSpeech="n"/>
    <Sense id="s1" synset="x-1-n"><Count>3</Count><SenseRelation relType="derivation" target="s2"/></Sense>
  </LexicalEntry>
  <LexicalEntry id="e2"><Lemma writtenForm="leaf" partOfSpeech="n"/><Form writtenForm="leaves"/>
    <Sense id="s2" synset="x-2-n"/></LexicalEntry>
  <Synset id="x-1-n" ili="i1" partOfSpeech="n"><Definition>a tree</Definition>
    <SynsetRelation relType="mero_part" target="x-2-n"/></Synset>
  <Synset id="x-2-n" ili="i2" partOfSpeech="n"/>
</Lexicon>
<Lexicon id="y" label="Y" language="dan" email="x@example.com" license="CC0" version="1">
  <LexicalEntry id="e3"><Lemma writtenForm="blad" partOfSpeech="n"/><Sense id="s3" synset="y-2-n"/></LexicalEntry>
  <Synset id="y-2-n" ili="i2" partOfSpeech="n"/>
</Lexicon>
</LexicalResource>
"""


def test_lmf_plain_and_compressed(load):
    source = load("wordnet", LMF, "x.xml")
    assert source.synsets["name"] == ["oak_tree.n.01", "leaf.n.01", "blad.n.01"]
    assert rows_of(source.lemmas, "word", "lang", "count", "forms") == [
        ("oak tree", "en", 3, None),
        ("leaf", "en", 0, ["leaves"]),
        ("blad", "da", 0, None),
    ]
    links = rows_of(source.synset_links, "head", "relation", "tail")
    assert links == [(0, "PART_MERONYM", 1), (1, "EQ_SYNONYM", 2), (2, "EQ_SYNONYM", 1)]
    assert rows_of(source.lemma_links, "head", "relation", "tail") == [(0, "DERIVATION", 1)]
    assert load("wordnet", gzip.compress(LMF.encode()), "x.xml.gz").checksum() == source.checksum()


def test_truncated_lmf_names_its_line(load):
    with pytest.raises(KgembedError, match="line 8"):
        load("wordnet", LMF[: LMF.index("leaves")], "x.xml")
    with pytest.raises(KgembedError, match="cannot read"):
        load("wordnet", gzip.compress(LMF.encode())[:-30], "x.xml.gz")


def test_omw_rows_of_both_styles(load):
    text = "# Made up\theb\turl\tCC0\n00000300-n\theb:lemma\tכלב\n00000300-n\theb:def\t0\tx\n00000400-n\tlemma\tGAP!\n"
    source = load("wordnet", text, "wn-data-heb.tab")
    assert rows_of(source.lemmas, "word", "lang", "synset") == [("כלב", "he", "00000300-n")]
    assert (source.default_name, source.licence) == ("wordnet_he", "CC0")


PROLOG = LMF[: LMF.index("<LexicalResource>")]


def lexicon(body, prolog=PROLOG):
    attributes = 'id="x" label="X" language="en" email="x@example.com" license="CC0" version="1"'
    return f"{prolog}<LexicalResource><Lexicon {attributes}>{body}</Lexicon></LexicalResource>"


def entry(spelling, *senses):
    return f'<LexicalEntry id="{spelling}"><Lemma writtenForm="{spelling}" partOfSpeech="n"/>{"".join(senses)}</LexicalEntry>'  # noqa: E501


def sense(name, synset, more=""):
    return f'<Sense id="{name}" synset="{synset}" {more}/>'


TWO_SYNSETS = '<Synset id="a" ili="" partOfSpeech="n"/><Synset id="b" ili="" partOfSpeech="n"/>'


@pytest.mark.parametrize(
    ("body", "names"),
    [
        (entry("Oak", sense("1", "a")) + entry("oak", sense("2", "b")) + TWO_SYNSETS, ["oak.n.02", "oak.n.01"]),
        (
            entry("Oak", sense("1", "a", 'n="1"')) + entry("oak", sense("2", "b", 'n="2"')) + TWO_SYNSETS,
            ["oak.n.01", "oak.n.02"],
        ),
        (
            entry("Oak", sense("1", "a"), sense("2", "b")) + entry("oak", sense("3", "a")) + TWO_SYNSETS,
            ["oak.n.01", "oak.n.02"],
        ),
        *(
            (
                entry("elm", sense("1", "a"))
                + entry("oak", sense("2", "a"))
                + f'<Synset id="a" ili="" partOfSpeech="n" members="{members}"/>',
                ["oak.n.01"],
            )
            for members in ("oak elm", "2 1")
        ),
    ],
)
def test_lmf_keeps_its_own_order_of_senses_and_members(load, body, names):
    assert load("wordnet", lexicon(body), "x.xml").synsets["name"] == names


@pytest.mark.parametrize(
    "prolog",
    ["", "<?xml version='1.0' encoding='utf-8'?>\n<!DOCTYPE LexicalResource\n SYSTEM 'WN-LMF-relaxed-1.3.dtd'>"],
)
def test_lmf_takes_any_spelling_of_its_declarations(load, prolog):
    body = entry("oak", sense("1", "a"), sense("2", "b")) + TWO_SYNSETS
    assert load("wordnet", lexicon(body, prolog), "x.xml") == load("wordnet", lexicon(body), "x.xml")


def test_omw_words_are_spelled_and_tagged_as_people_type_them(load):
    chinese = load("wordnet", "00000300-a\tcmn:lemma\t快乐+的\n00000400-n\tcmn:lemma\tC++\n", "a.tab")
    assert rows_of(chinese.lemmas, "word", "lang") == [("快乐的", "zh"), ("c++", "zh")]
    assert load("wordnet", "00000300-n\tals:lemma\tqen\n", "a.tab").default_name == "wordnet_sq"
    rows = ["00000300-n\tarb:lemma\tكتيب", "00000300-n\tarb:lemma:brokenplural\tكتب", "00000300-n\tarb:lemma:root\tك"]
    arabic = load("wordnet", "\n".join(rows), "a.tab")
    assert rows_of(arabic.lemmas, "word", "lang", "forms") == [("كتيب", "ar", ["كتب"])]
