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
