"""A table's columns are read rightly, or the file is refused with options that make it load."""

import ast
import re
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgembed import KgembedError
from kgembed.evaluate.word_pairs.sets import read_pairs
from kgembed.source import read_source
from kgembed.tables import Table
from kgembed.word_lists import read_words

seeded = settings(derandomize=True, max_examples=30, deadline=None)


def triples(path, **options):
    table = read_source("triples", path, options).triples
    return list(zip(table["head"], table["relation"], table["tail"], table["weight"], strict=True))


def norms(path, **options):
    table = read_source("swow", path, options).associations
    return list(zip(table["cue"], table["response"], table["count"], table["strength"], strict=True))


def pairs(path, **options):
    found = read_pairs(path, "", **options)
    return [(*words, rating) for words, rating in zip(found.words, found.ratings, strict=True)]


def written(folder, text, name="data.csv"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name


def edges(*rows):
    return [(head, "LINKED_TO", tail, weight) for head, tail, weight in rows]


ISA = [("elm", "isa", "tree", 1), ("oak", "isa", "tree", 1)]
CHAIN = edges(("1", "2", 1), ("2", "3", 1))
COUNTED = [("sun", "moon", 3, 0.75), ("sun", "star", 1, 0.25)]
RATED = [("sun", "moon", 7), ("cup", "mug", 9)]


@pytest.mark.parametrize(
    ("read", "text", "expected"),
    [
        (triples, "source_id,target_id,type\noak,tree,isa\nelm,tree,isa\n", ISA),
        (triples, ":START_ID(Plant),since,:END_ID,:TYPE\noak,old,tree,isa\nelm,new,tree,isa\n", ISA),
        (triples, "entity2,relation,entity1\ntree,isa,oak\ntree,isa,elm\n", ISA),
        (triples, 'a.name,type(r),b.name\n"""oak""","""isa""","""tree"""\n"""elm""","""isa""","""tree"""\n', ISA),
        (triples, "0,1,2\noak,isa,tree\nelm,isa,tree\n", ISA),
        (triples, "V1,V2,V3\noak,isa,tree\nelm,isa,tree\n", ISA),
        (triples, "t,r,h\ntree,isa,oak\ntree,isa,elm\n", ISA),
        (triples, "head,relation,tail\noak,isa,tree\n\ufeffhead,relation,tail\nelm,isa,tree\n", ISA),
        (triples, "head,relation,tail,year\noak,isa,tree,1999\nelm,isa,tree,2001\n", ISA),
        (triples, '<oak> <isa> <tree> .\n<oak> <name> "an oak"@en .\n# more\n<elm> <isa> <tree> .\n', ISA),
        (triples, "id_1,id_2\n1,2\n2,3\n", CHAIN),
        (triples, "# A graph\n# Nodes: 3\n# From\tTo\n1 2\n# more\n2 3\n", CHAIN),
        (triples, "% sym unweighted\n% 2 3 3\n1 2\n2 3\n", CHAIN),
        (triples, '"from" "to"\n"1" "1" "2"\n"2" "2" "3"\n', CHAIN),
        (triples, ",user,item\n0,1,2\n1,2,3\n", CHAIN),
        (triples, "1 2 {}\n2 3 {}\n", CHAIN),
        (triples, "1\t2\t1\n2\t3\t1\n", CHAIN),
        (triples, "%%MatrixMarket matrix coordinate pattern general\n% made up\n3 3 2\n1 2\n2 3\n", CHAIN),
        (
            triples,
            "%%MatrixMarket matrix coordinate integer symmetric\n2 2 1\n2 1 4\n",
            edges(("1", "2", 4), ("2", "1", 4)),
        ),
        (triples, "a b {'colour': 'red', 'weight': 2.5}\n", edges(("a", "b", 2.5))),
        (triples, "gene1 gene2 combined_score\nG1 G2 490\nG2 G3 198\n", edges(("G1", "G2", 490), ("G2", "G3", 198))),
        (triples, "n1 n2\nn3 n4\n", edges(("n1", "n2", 1), ("n3", "n4", 1))),
        (triples, "#love\t#joy\n#joy\t#fun\n", edges(("#joy", "#fun", 1), ("#love", "#joy", 1))),
        (triples, "1 knows 2\n2 likes 3\n", [("1", "knows", "2", 1), ("2", "likes", "3", 1)]),
        (norms, "participant,cue,response\n7,sun,moon\n8,sun,moon\n9,sun,moon\n950,sun,star\n", COUNTED),
        (norms, "word,association,count\nsun,moon,3\nsun,star,1\n", COUNTED),
        (norms, "n,response,cue\n3,moon,sun\n1,star,sun\n", COUNTED),
        (norms, "strength,cue,response\n0.75,sun,moon\n0.25,sun,star\n", [(*r[:2], None, r[3]) for r in COUNTED]),
        (pairs, "w1,w2,SD,score\nsun,moon,0.2,7\ncup,mug,1.5,9\n", RATED),
        (pairs, "word1,word2,n_raters,avg_score\nsun,moon,12,7\ncup,mug,15,9\n", RATED),
        (pairs, "0,sun,moon,7\n1,cup,mug,9\n", RATED),
        (pairs, "WORD1 WORD2 POS AVG_SCORE STD SCORES..\nsun moon N 7 0.5 6 8 7\ncup mug N 9 0 9 9\n", RATED),
        (pairs, "word1\tword2\tscore\nsun\t\t1\n", [("sun", "", 1)]),
        (read_words, "Paris, France\nRome, Italy\n", ["Paris, France", "Rome, Italy"]),
        (read_words, "Paris, France\noak\n", ["Paris, France", "oak"]),
        (read_words, 'word\n"Paris, France"\nword\n', ["Paris, France", "word"]),
        (read_words, "oak\nice cream\nhot dog\nroute 66\n", ["oak", "ice cream", "hot dog", "route 66"]),
        (read_words, ",word\n0,oak\n1,elm\n", ["oak", "elm"]),
        (read_words, "oak 50\nelm 40\n", ["oak", "elm"]),
        (read_words, "oak 50\nice cream 40\nhot dog 3\n", ["oak", "ice cream", "hot dog"]),
        (read_words, "  50 oak\n  40 elm\n", ["oak", "elm"]),
        (read_words, "count\tword\tpos\n5\toak\tn\n4\telm\tn\n", ["oak", "elm"]),
        (read_words, "oak-n elm-n 40.0\nrun-v walk-v 30.0\n", ["oak", "elm", "run", "walk"]),
        (read_words, ",word1,word2,similarity,sd\n0,oak,elm,7,1\n", ["oak", "elm"]),
    ],
)
def test_a_file_that_leaves_no_doubt_needs_no_option(tmp_path, capsys, read, text, expected):
    assert read(written(tmp_path, text)) == expected
    assert "is read as" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("read", "text", "expected"),
    [
        (triples, "subject,predicate,object,source\noak,isa,tree,wiki\nelm,isa,tree,book\n", ISA),
        (triples, "source,target,relationship,type\noak,tree,isa,Directed\nelm,tree,isa,Directed\n", ISA),
        (triples, "source,target,how\noak,tree,isa\nelm,tree,isa\n", ISA),
        (triples, "plant,link,kind\noak,isa,tree\nelm,isa,tree\n", ISA),
        (triples, "0,oak,isa,tree\n1,elm,isa,tree\n", ISA),
        (triples, "oak\tisa\ttree\tone\nelm\tisa\ttree\ttwo\n", ISA),
        (triples, "parent,child\ntree,oak\nfish,eel\n", edges(("fish", "eel", 1), ("tree", "oak", 1))),
        (triples, "oak,elm,near\nelm,ash,near\n", [("elm", "near", "ash", 1), ("oak", "near", "elm", 1)]),
        (triples, "1\tf1\t5\n2\tf1\t3\n3\tf2\t4\n", edges(("1", "f1", 5), ("2", "f1", 3), ("3", "f2", 4))),
        (triples, "7\t20\t5\t881250949\n8\t21\t3\t881250950\n", edges(("7", "20", 5), ("8", "21", 3))),
        (norms, "cue,response,total,pos\nsun,moon,3,n\nsun,star,1,n\n", COUNTED),
        (pairs, "sun,moon,7,0.2\ncup,mug,9,1.5\n", RATED),
        (pairs, "word1,word2,similarity,relatedness\nsun,moon,7,9\ncup,mug,9,8\n", RATED),
        (read_words, "oak\tnoun\nrun\tverb\n", ["oak", "run"]),
    ],
)
def test_a_doubtful_file_is_refused_with_options_that_load_it(tmp_path, read, text, expected):
    path = written(tmp_path, text)
    with pytest.raises(KgembedError, match="Its first rows are") as raised:
        read(path)
    columns, header = re.search(r"columns=('.*?'), header=(\w+)", str(raised.value)).groups()
    assert read(path, columns=ast.literal_eval(columns), header=ast.literal_eval(header)) == expected


def test_a_first_row_of_heading_words_may_be_data(tmp_path):
    path = written(tmp_path, "start\tantonym\tend\nhot\tsimilar\twarm\n")
    with pytest.raises(KgembedError, match="could be a header or data"):
        triples(path)
    assert (len(triples(path, header=False)), len(triples(path, header=True))) == (2, 1)
    with pytest.raises(KgembedError, match="could be a header or a word"):
        read_words(written(tmp_path, "term\noak\n"))
    assert read_words(path, header=False) == ["term", "oak"]


@pytest.mark.parametrize(
    ("columns", "message"),
    [("head,tail", "has 3 columns"), ("head,head,tail", "twice"), ("head,-,-", "must name tail"), ("a,b,c", "no role")],
)
def test_columns_must_fit_the_file(tmp_path, columns, message):
    with pytest.raises(KgembedError, match=message):
        triples(written(tmp_path, "a,r,b\n"), columns=columns)


def test_a_refusal_shows_no_personal_data(tmp_path):
    with pytest.raises(KgembedError, match="may or may not be the count") as raised:
        norms(written(tmp_path, "participant,country,cue,response,total\n777001,Atlantis,sun,moon,3\n"))
    assert not re.search("777001|Atlantis", str(raised.value))


def test_small_splits_follow_the_train_file(tmp_path):
    written(tmp_path, "1 knows 2\n2 likes 3\n", "train.txt")
    written(tmp_path, "1 knows 8\n2 likes 9\n", "test.txt")
    assert {relation for _, relation, _, _ in triples(tmp_path)} == {"knows", "likes"}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize(
    ("read", "text"),
    [(triples, "café;sells;tea"), (norms, "café;tea;3"), (pairs, "café;tea;7,5"), (read_words, "café\r\ntea")],
)
def test_another_encoding_is_asked_for_and_then_read(tmp_path, read, text, encoding):
    path = written(tmp_path, text.encode(encoding))
    with pytest.raises(KgembedError, match="encoding='cp1252'"):
        read(path)
    with pytest.raises(KgembedError, match="unknown encoding"):
        read(path, encoding="hex")
    assert read(path, encoding=encoding) == read(written(tmp_path, text))


def workbook(path, rows):
    def cell(value):
        return f'<c t="inlineStr"><is><t>{value}</t></is></c>' if isinstance(value, str) else f"<c><v>{value}</v></c>"

    def link(kind, target):
        return f'<Relationships><Relationship Id="r1" Type="{links}/{kind}" Target="{target}"/></Relationships>'

    links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    sheets = '<sheets><sheet name="one" sheetId="1" r:id="r1"/></sheets>'
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("_rels/.rels", link("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{links}">{sheets}</workbook>')
        book.writestr("xl/_rels/workbook.xml.rels", link("worksheet", "one.xml"))
        book.writestr("xl/one.xml", f"<worksheet><sheetData>{data}</sheetData></worksheet>")
    return path


def test_spreadsheets(tmp_path):
    book = workbook(tmp_path / "a.xlsx", [["My graph"], ["weight", "source", "target"], [0.5, 8, "Paris, France"]])
    assert triples(book) == edges(("8", "Paris, France", 0.5))
    assert pairs(workbook(book, RATED)) == RATED
    assert read_words(workbook(book, [["word"], ["ice cream"]])) == ["ice cream"]
    with pytest.raises(KgembedError, match="as a spreadsheet"):
        triples(written(tmp_path, "a,r,b\n", "b.xlsx"))


def test_a_plain_table_gives_every_row(tmp_path):
    assert list(Table(written(tmp_path, "child,parent\noak,tree\n")).rows()) == [
        (1, ["child", "parent"]),
        (2, ["oak", "tree"]),
    ]


@pytest.mark.parametrize(
    ("name", "text", "is_swow"),
    [
        ("mine.csv", "cue,response,R1\nsun,moon,3\n", False),
        ("like-swow.csv", "cue,R1,R2,R3\nsun,moon,star,hot\n", False),
        ("renamed.csv", "cue,response,R1,N,R1.Strength\nsun,moon,3,3,1\n", True),
        ("SWOW-EN.R100.csv", "cue,R1,R2,R3\nsun,moon,star,hot\n", True),
    ],
)
def test_only_swow_gets_its_licence(tmp_path, name, text, is_swow):
    assert bool(read_source("swow", written(tmp_path, text, name)).licence) == is_swow


NAMES = st.sampled_from(["oak", "ice cream", "7", "12", "007", "nan", "source", "tail", "word", "#1"])
AMOUNTS = st.integers(1, 20).map(str)
HEADED = [
    (triples, {"source_id": NAMES, "type": st.sampled_from(["isa", "3"]), "target_id": NAMES, "weight": AMOUNTS}),
    (norms, {"participant": AMOUNTS, "cue": NAMES, "response": NAMES, "count": AMOUNTS}),
    (pairs, {"w1": NAMES, "w2": NAMES, "SD": AMOUNTS, "score": AMOUNTS}),
    (read_words, {"word": NAMES, "frequency": AMOUNTS}),
]


@pytest.mark.parametrize(("read", "columns"), HEADED, ids=["triples", "norms", "pairs", "words"])
@seeded
@given(data=st.data(), separator=st.sampled_from("\t,;"), index=st.sampled_from([None, "", "id", "Unnamed: 0"]))
def test_column_order_and_an_index_change_nothing(tmp_path_factory, read, columns, data, separator, index):
    rows = [list(columns), *data.draw(st.lists(st.tuples(*columns.values()), min_size=1, max_size=6))]
    order = data.draw(st.permutations(range(len(columns))))
    changed = [[row[column] for column in order] for row in rows]
    if index is not None:
        changed = [[str(number - 1) if number else index, *row] for number, row in enumerate(changed)]
    folder = tmp_path_factory.mktemp("order")
    before, after = (read(written(folder, "\n".join(map(separator.join, each)))) for each in (rows, changed))
    assert after == before


@pytest.mark.parametrize("name", ["linkpred/UMLS", "linkpred/CoDEx-S", "linkpred/WN18RR/test.txt"])
def test_benchmarks_need_no_option(data, name):
    assert all(relation != "LINKED_TO" and weight == 1 for _, relation, _, weight in triples(data / name))
