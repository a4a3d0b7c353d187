site_name: kgembed
site_description: Word and node embeddings from lexical graphs, stored and queried in Neo4j
theme:
  name: material
  font: false
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            show_root_heading: true
            show_source: false
            members_order: source
            heading_level: 3
markdown_extensions:
  - pymdownx.superfences
  - tables
nav:
  - index.md
  - Guides:
      - guides/word-vectors.md
      - guides/any-text.md
      - guides/senses.md
      - guides/synonyms.md
      - guides/other-languages.md
      - guides/property-graph.md
      - guides/own-files.md
      - guides/ontology.md
      - guides/recommendations.md
      - guides/missing-links.md
  - Reference:
      - reference/commands.md
      - reference/api.md
      - reference/sources.md
      - reference/own-graph.md
      - reference/methods.md
      - reference/text.md
      - reference/link-prediction.md
      - reference/thesauri.md
      - reference/evaluation.md
      - reference/studies.md
      - reference/database.md
      - reference/own-server.md
      - reference/graph-model.md
      - reference/cypher.md
  - results.md
  - performance.md
  - architecture.md
