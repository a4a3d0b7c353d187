"""The cells of a spreadsheet, as text."""

import io

from kgembed.errors import KgembedError
from kgembed.support.files import Readable, open_binary, plain_name
from kgembed.support.progress import note


def is_spreadsheet(path: Readable) -> bool:
    """Return whether the file's name is that of an Excel or OpenDocument workbook."""
    return plain_name(path).endswith((".xlsx", ".xlsm", ".xls", ".ods"))


def read_sheet(path: Readable) -> list[list[str]]:
    """Return the rows of the workbook's first visible sheet that holds anything.

    Raises:
        KgembedError: If the file is not a whole workbook.
    """
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    with open_binary(path) as stream:
        content = io.BytesIO(stream.read())
    try:
        book = CalamineWorkbook.from_filelike(content)
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = [sheet for name in names if (sheet := book.get_sheet_by_name(name, load_merged_cells=False)).start]
    except CalamineError as error:
        raise KgembedError(f"cannot read {path} as a spreadsheet: {error}") from error
    if not sheets:
        return []
    sheet = sheets[0]
    if len(sheets) > 1:
        note(f"{path}: only the first of its {len(sheets)} sheets, {sheet.name!r}, is read")
    empty_rows_above, _ = sheet.start or (0, 0)
    return [[]] * empty_rows_above + [[_as_text(value) for value in row] for row in sheet.to_python()]


def _as_text(value: object) -> str:
    # A workbook stores every number as a float, so the id 8 arrives as 8.0.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
