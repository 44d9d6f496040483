"""Builds compressed files and archives of test pages."""

import bz2
import gzip
import io
import lzma
import quopri
import zipfile

import brotli
import lz4.frame
import zstandard


def create_zip(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lambda page: lzma.compress(page, preset=0),
    "zip": lambda page: create_zip({"page.html": page}),
    "lz4": lambda page: lz4.frame.compress(page, content_checksum=True),
    "br": lambda page: brotli.compress(page, quality=4),
    "zst": zstandard.ZstdCompressor(write_checksum=True).compress,
}


def create_mhtml(parts, charset="utf-8"):
    lines = [b"From: <Saved by a browser>", b"Subject: A page", b" with a long title"]
    lines += [b"MIME-Version: 1.0", b'Content-Type: multipart/related; boundary="cut"', b""]
    for name, content in parts.items():
        lines += [b"--cut", b"Content-Location: file:///C:/book_files/" + name.encode()]
        lines += [b'Content-Type: text/html; charset="%b"' % charset.encode()]
        lines += [b"Content-Transfer-Encoding: quoted-printable", b"", quopri.encodestring(content)]
    return b"\r\n".join([*lines, b"--cut--", b""])


def create_warc_record(address, body, *http_headers, kind="response", status="200 OK", extra=()):
    """`address` is only a label: nothing is fetched."""
    block = "\r\n".join([f"HTTP/1.1 {status}", *http_headers, "", ""]).encode() + body
    headers = ["WARC/1.0", f"WARC-Type: {kind}", f"WARC-Target-URI: {address}", *extra]
    headers += ["Content-Type: application/http", f"Content-Length: {len(block)}", "", ""]
    return "\r\n".join(headers).encode() + block + b"\r\n\r\n"


def create_page(*values, name="n"):
    """A page with a table of one column."""
    return f"<table><tr><th>{name}{''.join(f'<tr><td>{v}' for v in values)}</table>".encode()


def create_report(height):
    rows = (f"<tr><td>{n}<td>{n * 7919 % 100_003} é</tr>\n" for n in range(height))
    return f"<table id=report><tr><th>n<th>text</tr>{''.join(rows)}</table>".encode()


def create_report_records(height):
    return [{"n": str(n), "text": f"{n * 7919 % 100_003} é"} for n in range(height)]


_ROWS = "<tr><th>name</th><th>qty</th></tr>\n<tr><td>crêpe</td><td>007</td></tr>\n"
_CLEAN = f"<html>\n<table>\n{_ROWS}<tr><td>thé</td><td>2,5</td></tr>\n</table>\n"
SAVED_RECORDS = [{"name": "crêpe", "qty": "007"}, {"name": "thé", "qty": "2,5"}]
# One page, as people save it.
SAVED_FORMS = {
    "clean": _CLEAN.encode(),
    "bom": _CLEAN.encode("utf-8-sig"),
    "utf-16": _CLEAN.encode("utf-16"),
    "utf-16be": ("\ufeff" + _CLEAN).encode("utf-16-be"),
    "windows-1252": _CLEAN.encode("cp1252"),
    "crlf": _CLEAN.replace("\n", "\r\n").encode(),
    "upper-case": _CLEAN.replace("<t", "<T").replace("</t", "</T").encode(),
    "empty-rows": _CLEAN.replace("<tr>", "<tr></tr><tr>").encode(),
    "blank-row-first": _CLEAN.replace("<tr>", "<tr><td><td>&nbsp;<tr>", 1).encode(),
    "title": _CLEAN.replace("<tr>", "<tr><th colspan=2>Stock</th></tr><tr>", 1).encode(),
    "title-in-td": _CLEAN.replace("<tr>", "<tr><td colspan=2>Stock</td></tr><tr>", 1).encode(),
}
