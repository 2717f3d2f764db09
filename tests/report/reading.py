import base64
import re
import zlib


def everything_in(report):
    """The page, and each of its packs unpacked."""
    html = report.read_text()
    packs = re.findall(r'data-scenario="[^"]*">([^<]*)<', html)
    assert packs
    return "\n".join([html, *(zlib.decompress(base64.b64decode(pack)).decode() for pack in packs)])
