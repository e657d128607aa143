"""A report as one HTML file that needs nothing else, or as a fragment for a notebook."""

from base64 import b64encode
from collections.abc import Iterator

from bayesloom.report.templating import render_template
from bayesloom.report.value import BEST_FILL, BEST_TEXT, Figure, Report, Table, colophon


def render_html(report: Report, whole_page: bool = True) -> str:
    return render_template(
        "report.html",
        report=report,
        whole_page=whole_page,
        colophon=colophon(),
        table_rows=_table_rows,
        image_uri=_image_uri,
        best_fill=BEST_FILL,
        best_text=BEST_TEXT,
    )


def _table_rows(table: Table) -> Iterator[tuple[bool, list[tuple[str, str]]]]:
    plain = ["" if column.kind == "text" else "n" for column in table.columns]
    for number, texts in enumerate(table.text_rows()):
        styles = plain
        if role := table.roles.get(number):
            pairs = zip(plain, table.columns, strict=True)
            styles = [f"{style} {role}".strip() if column.shows_role else style for style, column in pairs]
        yield table.continues_group(number), list(zip(texts, styles, strict=True))


def _image_uri(figure: Figure) -> str:
    # As an image, each figure keeps its own ids and styles.
    return "data:image/svg+xml;base64," + b64encode(figure.svg().encode()).decode()
