"""The tables of a saved web page."""

import lxml.etree
import lxml.html

from marquee.errors import InputError


def page_tables(text: str, source: str) -> tuple[str, list[list[list[str]]]]:
    """The page's heading, and each table's cells. A row's first link is added as a column, `link`."""
    parser = lxml.html.HTMLParser(encoding="utf-8", no_network=True)
    try:
        page = lxml.html.document_fromstring(text.encode(), parser)
    except lxml.etree.ParserError as error:
        raise InputError(source, f"the page cannot be read ({error}). Save it again.") from error
    if any("depth" in entry.message.lower() for entry in parser.error_log):
        raise InputError(source, "its elements nest more than 256 deep, the limit.")
    addresses = page.xpath("//link[@rel='canonical']/@href")
    heading = " ".join([*(part.text_content() for part in page.xpath("//title|//h1|//h4")), *addresses])
    tables = [[_cells(row) for row in table.iter("tr")] for table in page.iter("table")]
    return heading, [table for table in tables if table]


def _cells(row: lxml.html.HtmlElement) -> list[str]:
    link = "link" if row.find("td") is None else next(iter(row.xpath("td//a/@href")), "")
    return [*(" ".join(cell.text_content().split()) for cell in row.iterchildren("td", "th")), str(link)]
