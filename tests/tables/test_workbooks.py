"""Workbooks, with the XML that XlsxWriter, openpyxl and LibreOffice write for each case."""

import zipfile

import pytest

from rosim.tables import read_table

KINDS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PREFIX = f'xmlns:r="{KINDS}"'


def save_ods(path, **sheets):
    """The least that makes a workbook. A row may be given as its XML."""

    def cell(value):
        if isinstance(value, str):
            body = f'office:value-type="string"><text:p>{value}</text:p>'
        else:
            body = f'office:value-type="float" office:value="{value}">'
        return f"<table:table-cell {body}</table:table-cell>"

    def row(cells):
        if isinstance(cells, str):
            return cells
        return f"<table:table-row>{''.join(map(cell, cells))}</table:table-row>"

    tables = [
        f'<table:table table:name="{name}">{"".join(map(row, rows))}</table:table>'
        for name, rows in sheets.items()
    ]
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", "".join(tables))
    return path


def save_xlsx(path, **sheets):
    """Each sheet is the XML of its rows below the header. One called Old is hidden."""
    names = "".join(
        f'<c r="{place}1" t="inlineStr"><is><t>{name}</t></is></c>'
        for place, name in zip("AB", "xy", strict=True)
    )
    tabs = links = ""
    with zipfile.ZipFile(path, "w") as book:
        for name, rows in sheets.items():
            state = "hidden" if name == "Old" else "visible"
            tabs += f'<sheet name="{name}" state="{state}" r:id="{name}"/>'
            links += f'<Relationship Type="{KINDS}/worksheet" Id="{name}" '
            links += f'Target="/xl/worksheets/{name}.xml"/>'
            data = f'<sheetData><row r="1">{names}</row>{rows}</sheetData>'
            book.writestr(f"xl/worksheets/{name}.xml", f"<worksheet>{data}</worksheet>")
        book.writestr("xl/workbook.xml", f"<workbook {PREFIX}><sheets>{tabs}</sheets></workbook>")
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        root = f'<Relationship Id="1" Target="xl/workbook.xml" Type="{KINDS}/officeDocument"/>'
        book.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
    return path


def row(number, y="<v>1</v>", attributes=""):
    cells = f'<c r="A{number}"><v>{number}</v></c><c r="B{number}">{y}</c>'
    return f'<row r="{number}"{attributes}>{cells}</row>'


RENTS = [850, 1200, 975, 1075, 640, 2310]
CELLS = [["Area", "Rent"], *zip(["north", "süd"] * 3, RENTS, strict=True)]


def test_a_workbook_is_searched_for_its_table(tmp_path, capsys):
    rows = [["Rents"], *CELLS[:2], ["süd", "1.200,00"], *CELLS[3:], ["", 7050]]
    path = save_ods(tmp_path / "rents.ODS", Empty=[], Notes=[["rent", "in euros"]], March=rows)
    assert read_table(path, "rent", "area")["rent"].tolist() == RENTS
    assert "sheet 'March', header in row 2" in capsys.readouterr().out


def test_numeric_labels_read_as_they_look(tmp_path):
    path = save_ods(tmp_path / "arms.ods", Trial=[["arm", "y"], [1, 5], ["", 6], [2.5, 8]])
    assert read_table(path, "y", "arm", drop_missing=True)["arm"].tolist() == ["1", "2.5"]


def test_one_of_several_sheets_must_be_chosen(tmp_path):
    path = save_ods(tmp_path / "rents.ods", March=CELLS, April=CELLS[:3])
    with pytest.raises(ValueError, match=r"'March', 'April' all fit.*sheet='March'"):
        read_table(path, "rent")
    with pytest.raises(ValueError, match=r"no sheet 'May'.*'March', 'April'"):
        read_table(path, "rent", sheet="May")
    assert read_table(path, "rent", sheet="April")["rent"].tolist() == RENTS[:2]


def test_a_hidden_sheet_is_read_only_if_named(tmp_path):
    path = save_xlsx(tmp_path / "a.xlsx", Old=row(2), New=row(2) + row(3))
    assert read_table(path, "x")["x"].tolist() == [2, 3]
    assert read_table(path, "x", sheet="Old")["x"].tolist() == [2]


def test_the_sheets_hidden_rows_are_counted(tmp_path, capsys):
    rows = row(2, attributes=' hidden="1"') + row(3, attributes=' hidden="false"')
    rows += row(4, attributes=' hidden="true"') + '<row r="5" hidden="1"/>'
    path = save_xlsx(tmp_path / "a.xlsx", Old=row(2, attributes=' hidden="1"'), New=rows)
    assert len(read_table(path, "x")) == 3
    assert "2 hidden rows included" in capsys.readouterr().out


ONE_CELL = (
    '<table:table-row {}><table:table-cell office:value-type="float" office:value="5"/>'
    "</table:table-row>"
)
MANY_EMPTY = (
    '<table:table-row table:number-rows-repeated="1048570"><table:table-cell/></table:table-row>'
)


def test_so_are_those_of_libreoffice(tmp_path, capsys):
    hidden = ONE_CELL.format('table:visibility="filter"')
    path = save_ods(tmp_path / "a.ods", Data=[["x"], hidden, [7], MANY_EMPTY])
    assert read_table(path, "x")["x"].tolist() == [5, 7]
    assert "1 hidden row included" in capsys.readouterr().out


@pytest.mark.parametrize("stored", ["<v>0</v>", "<v />", "<v></v>", ""])
def test_formulas_that_were_never_calculated_stop_the_reading(tmp_path, stored):
    path = save_xlsx(tmp_path / "a.xlsx", Data=row(2, f"<f>A2*2</f>{stored}"))
    with pytest.raises(ValueError, match=r"'y' has formulas.*recalculate"):
        read_table(path, "y", drop_missing=True)
    assert read_table(path, "x")["x"].tolist() == [2]


def test_a_calculated_formula_may_give_zero(tmp_path):
    rows = row(2, '<f t="shared" si="0">A2-2</f><v>0</v>') + row(3, '<f t="shared"/><v>1</v>')
    assert read_table(save_xlsx(tmp_path / "a.xlsx", Data=rows), "y")["y"].tolist() == [0, 1]


def test_a_far_value_is_refused_before_the_space_up_to_it_is_stored(tmp_path):
    far = '<row r="1048576"><c r="Z1048576"{}</row>'
    for path in [
        save_xlsx(tmp_path / "a.xlsx", Data=row(2) + far.format("><v>1</v></c>")),
        save_ods(tmp_path / "a.ods", Data=[["x"], [2], MANY_EMPTY, [1]]),
    ]:
        with pytest.raises(ValueError, match=r"stray cell.*Ctrl\+End"):
            read_table(path, "x")
    only_formatted = save_xlsx(tmp_path / "a.xlsx", Data=row(2) + far.format(' s="0"/>'))
    assert read_table(only_formatted, "x")["x"].tolist() == [2]
