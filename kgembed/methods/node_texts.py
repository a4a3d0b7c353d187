"""The text that stands for each node of a graph."""

from kgembed.graph import Graph


def node_texts(graph: Graph) -> list[str]:
    """Return `names: text` for each main node. A key that is not a code serves for a missing name."""
    nodes = graph.nodes.iloc[: graph.size]
    texts = []
    for key, name, aliases, text in zip(nodes["key"], nodes["name"], nodes["aliases"], nodes["text"], strict=True):
        names = [name or _as_name(key), *aliases]
        texts.append(": ".join(filter(None, [", ".join(filter(None, names)), text])))
    return texts


def _as_name(key: str) -> str:
    words = key.replace("_", " ").split()
    is_code = len(words) == 1 and not key.replace("-", "").isalpha()
    return "" if is_code else " ".join(words)
