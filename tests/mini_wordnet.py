"""A made-up wordnet in Princeton's format, small enough to check by hand."""

from collections import defaultdict

# name: (pos, words, pointers as (symbol, target[, from word, to word]), gloss)
SYNSETS = {
    "entity": ("n", "entity", [("~", "animal"), ("~", "food"), ("~", "person")], "that which exists"),
    "animal": ("n", "animal beast", [("@", "entity"), ("~", "dog"), ("~", "cat"), ("~", "goose")], "a living thing"),
    "dog": ("n", "dog domestic_dog", [("@", "animal"), ("~", "puppy")], 'an animal that can bark; "the dog ran"'),
    "puppy": ("n", "puppy", [("@", "dog")], "a young dog"),
    "cat": ("n", "cat", [("@", "animal")], "an animal that hunts mice"),
    "goose": ("n", "goose", [("@", "animal")], "a large water bird"),
    "food": ("n", "food", [("@", "entity"), ("~", "ice_cream"), ("~", "hot_dog")], "what an animal can eat"),
    "ice_cream": ("n", "ice_cream", [("@", "food")], "frozen food"),
    "hot_dog": ("n", "frank dog", [("@", "food")], "a sausage eaten as food"),
    "person": ("n", "person", [("@", "entity"), ("~i", "frank")], "a human being"),
    "frank": ("n", "Frank", [("@i", "person")], "a person of that name"),
    "happiness": ("n", "happiness", [("+", "happy", 1, 1)], "the state of being happy"),
    "null": ("n", "null nan", [], "a quantity of no importance"),
    "bark": ("v", "bark", [("@", "utter")], "make the sound of a dog"),
    "utter": ("v", "utter", [("~", "bark")], "make a sound"),
    "happy": ("a", "happy", [("!", "sad", 1, 1), ("&", "glad"), ("+", "happiness", 1, 1)], "feeling joy"),
    "glad": ("s", "glad(p) cheerful", [("&", "happy")], "happy about something"),
    "sad": ("a", "sad", [("!", "happy", 1, 1)], "feeling sorrow"),
    "happily": ("r", "happily", [("\\", "happy", 1, 1)], "in a happy way"),
}
FILES = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
OFFSETS = {name: f"{100 * (row + 1):08d}" for row, name in enumerate(SYNSETS)}


def write(folder, version="3.0"):
    folder.mkdir(parents=True, exist_ok=True)
    lines = {f"data.{part}": [f"  1 WordNet {version} Copyright nobody"] for part in FILES.values()}
    senses = defaultdict(list)
    for name, (pos, words, pointers, gloss) in SYNSETS.items():
        links = [
            f"{symbol} {OFFSETS[target]} {SYNSETS[target][0]} " + "{:02x}{:02x}".format(*ends or (0, 0))
            for symbol, target, *ends in pointers
        ]
        members = [f"{word} {int(name == 'hot_dog' or name == 'frank')}" for word in words.split()]
        record = [OFFSETS[name], "05", pos, f"{len(members):02x}", *members, f"{len(links):03d}", *links]
        lines[f"data.{FILES[pos]}"].append(f"{' '.join(record)} | {gloss}  ")
        for word in words.lower().replace("(p)", "").split():
            senses[word, FILES[pos], pos.replace("s", "a")].append(OFFSETS[name])
    for (word, part, pos), offsets in sorted(senses.items()):
        entry = f"{word} {pos} {len(offsets)} 0 {len(offsets)} 0 {' '.join(offsets)}"
        lines.setdefault(f"index.{part}", []).append(entry)
    lines["noun.exc"] = ["geese goose"]
    lines["cntlist.rev"] = ["cat%1:05:00:: 1 18", "dog%1:05:00:: 1 42", "happy%3:05:00:: 1 37"]
    for file, content in lines.items():
        (folder / file).write_text("\n".join(content) + "\n")
    return folder
