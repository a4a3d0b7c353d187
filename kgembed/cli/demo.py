"""`kgembed demo`."""

import kgembed
from kgembed.cli.common import show
from kgembed.db.driver import import_driver


def demo() -> None:
    """Load WordNet, train, write back, and show neighbours and a score. Uses the private server."""
    import_driver()
    result = kgembed.demo()
    for word, rows in result.neighbours.items():
        print(f"{word}: {', '.join(row['word'] for row in rows)}")
    if result.score:
        print()
        show([result.score.as_row()], as_json=False)
    print(f"\nNeo4j Browser: {result.browser}\n{result.login}")
