"""Write a report in the format that a file's suffix names."""

from pathlib import Path

from bayesloom.disk import StrPath, write_atomically
from bayesloom.errors import FileError, listing
from bayesloom.progress import Progress, quiet
from bayesloom.report.csv import render_csv
from bayesloom.report.html import render_html
from bayesloom.report.lent import lent_renderer
from bayesloom.report.value import Report
from bayesloom.report.xlsx import render_xlsx

REPORT_FORMATS = {".html": "Web page", ".pdf": "PDF document", ".xlsx": "Excel workbook", ".csv": "CSV table"}


def report_suffix(path: StrPath) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in REPORT_FORMATS:
        raise FileError(f"A report's name must end in one of {listing(REPORT_FORMATS)}.", str(path))
    return suffix


def export_report(report: Report, path: StrPath, progress: Progress = quiet) -> None:
    suffix = report_suffix(path)
    progress("Laying out the report", None)
    if suffix == ".pdf":
        content = lent_renderer("pdf")(report, progress)
    elif suffix == ".xlsx":
        content = render_xlsx(report)
    elif suffix == ".csv":
        content = render_csv(report).encode("utf-8-sig")  # Excel needs the mark to read UTF-8
    else:
        content = render_html(report).encode()
    progress("Writing the report", 1.0)
    write_atomically(path, content)
