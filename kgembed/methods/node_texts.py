"""The text that stands for each node of a graph."""

from kgembed.graph import Graph


def node_texts(graph: Graph) -> list[str]:
    """Return the document of each main node. Outside a projection, a key serves as a missing name, unless a code."""
    nodes = graph.nodes.iloc[: graph.size]
    if graph.selection.labels:
        return graph.documents[: graph.size]
    rows = zip(nodes["key"], nodes["name"], graph.documents, strict=False)
    return [document if name else f"{_as_name(key)}\n{document}".strip() for key, name, document in rows]


def _as_name(key: str) -> str:
    words = key.replace("_", " ").split()
    is_code = len(words) == 1 and not key.replace("-", "").isalpha()
    return "" if is_code else " ".join(words)
