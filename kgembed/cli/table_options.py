"""The options that say how to read a table."""

from typing import Annotated

from typer import Option

Columns = Annotated[
    str | None, Option(help="The role of each column of the file, with - to skip one, such as head,relation,tail,-")
]
Header = Annotated[bool | None, Option("--header/--no-header", help="Whether the file's first row names its columns.")]
Encoding = Annotated[str | None, Option(help="The file's encoding, such as cp1252 or utf-16. [default: utf-8]")]
