"""A file, HTML in memory, options, and the same from asyncio."""

import asyncio
from pathlib import Path

import unpress

SAMPLE = Path(__file__).with_name("sample.pdf")

print(unpress.convert(SAMPLE).markdown)

page = '<nav>Home</nav><h1>Hello</h1><p>See the <a href="docs">docs</a>.</p><p class="ad">Buy now</p>'
print(unpress.convert_html(page, base_url="https://example.com/", exclude=".ad").markdown)


async def main() -> None:
    pdf, html = await asyncio.gather(unpress.aconvert(SAMPLE, tables="html"), unpress.aconvert_html(page))
    print(pdf.title, "and", html.title)


asyncio.run(main())
