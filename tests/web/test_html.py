import pytest
from support.web import PNG, PNG_BASE64, codes, page

import unpress


def markdown(html, **options):
    return unpress.convert_html(html, **options).markdown.strip()


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<h1>One</h1><h3><b>Three</b><br>lines</h3>", "# One\n\n### Three lines"),
        ("<h2><a href='#a'>Use</a> <a href='#a'>¶</a></h2>", "## Use"),
        ("<p> a \n b<b> c </b> <i>d</i>&nbsp;e </p>", "a b **c** *d* e"),
        ("a<br>b<br><br>c<br>", "a  \nb\n\nc"),
        ("<div>a<div>b</div>c</div><p>&nbsp;</p>", "a\n\nb\n\nc"),
        ("<s>a</s> x<sup>2</sup> <code>b*</code> <q>c</q>", "~~a~~ x<sup>2</sup> `b*` “c”"),
        ("<b style='font-weight:normal'>a <span style='font-weight:700'>b</span></b>", "a **b**"),
        ("<p><b>a<p>b</b> c", "**a**\n\n**b** c"),
        ("<ul><li>a<ul><li>b</ul><li>c</ul>", "- a\n  - b\n- c"),
        ("<ul><li>a</li><ul><li>b</li></ul></ul>", "- a\n  - b"),
        ("<ul><div><li>a</li><li>b</li></div></ul>", "- a\n- b"),
        ("<ol start=4><li>a<li>b</ol>", "4. a\n5. b"),
        ("<ol type=I start=4><li>a</ol><hr><ol type=a><li value=27>b</ol>", "- IV. a\n\n***\n\n- aa. b"),
        ("<ul><li><input type=checkbox checked> a<li><input type=checkbox> b</ul>", "- [x] a\n- [ ] b"),
        ("<dl><dt>Ebb<dd>Out</dl>", "**Ebb**\n\nOut"),
        ("<blockquote><p>a<blockquote>b</blockquote></blockquote>", "> a\n>\n> > b"),
        ("<figure><img src=a.png alt=A><figcaption>Fig</figcaption></figure>", "![A](a.png)\n\nFig"),
        ("<img src=t.gif width=1 height=1><img src=blank.gif data-src=a.png>", "![](a.png)"),
        ("<ruby>漢<rp>(</rp><rt>kan</rt><rp>)</rp></ruby>", "漢(kan)"),
        ("<div style='white-space:pre-line'>a\nb</div>", "a  \nb"),
        ("<a href=/a>A</a><a href=/b>B</a>", "[A](/a) [B](/b)"),
        ("<svg><title>icon</title><path/><text>label</text></svg>after", "label\n\nafter"),
        ("a<!-- <p>b --><select><option>c</select><template>d</template><iframe>e</iframe>", "a"),
        ("<script><!-- document.write('<script></script>') --></script>a", "a"),
        ("<xmp><b>&amp;</xmp>", "```\n<b>&amp;\n```"),
        ("1 < 2 <<!-- -->b>", "1 < 2 \\<b>"),
    ],
)
def test_markup_becomes_its_markdown(html, expected):
    assert markdown(html) == expected


@pytest.mark.parametrize(
    "html",
    [
        "<pre><code class='hljs language-python'>if a:\n    b</code></pre>",
        "<div class='highlight-python'><div class=highlight><pre><span class=linenos>1</span>if a:<br>    b</pre>",
        "<pre data-lang=python><div>if a:</div><div>    b</div><button>Copy</button></pre>",
        "<table><tr><td class=linenos><pre>1\n2</pre><td><pre class='brush: python'>if a:\n    b</pre></table>",
    ],
)
def test_code_keeps_its_language_and_lines(html):
    assert markdown(html) == "```python\nif a:\n    b\n```"


def test_a_table_keeps_its_spans_and_its_header():
    html = "<table><tr><th rowspan=2>A<th colspan=2>B<tr><th>C<th>D<tr><td>1<td>2<td>3</table>"
    grid = unpress.convert_html(html).blocks[0].grid
    assert grid.rows == [["A", "B", ""], ["", "C", "D"], ["1", "2", "3"]]
    assert (grid.header_rows, grid.cells[0, 0].row_span, grid.cells[0, 1].col_span) == (2, 2, 2)


def test_spans_stop_at_the_edge_of_the_table():
    html = "<table><tr><th colspan=999999999>A<tr><td rowspan=65000>1<td>2</table>"
    grid = unpress.convert_html(html).blocks[0].grid
    assert grid.rows == [["A", ""], ["1", "2"]]
    assert {place: cell.col_span for place, cell in grid.cells.items()} == {(0, 0): 2}


def test_a_first_row_of_labels_heads_the_table():
    html = "<table><caption>Ports</caption><tr><td>Port<td>Range<tr><td>Brest<td>7</table>"
    assert markdown(html) == "Ports\n\n| Port | Range |\n| --- | --- |\n| Brest | 7 |"


@pytest.mark.parametrize(
    "html",
    [
        "<table role=presentation><tr><td>a<td>b<tr><td>c<td>d</table>",
        "<table><tr><td>a<tr><td>b<tr><td><table><tr><td>c<tr><td>d</table></table>",
        "<table><tr><td>a<td><p>b<p>c<p>d</table>",
    ],
)
def test_a_layout_table_is_unwrapped(html):
    assert markdown(html) == "a\n\nb\n\nc\n\nd"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<math><msup><mi>x</mi><mn>2</mn></msup></math> is", "$x^{2}$ is"),
        ("<math display=block><mi>π</mi></math>", "$$\\pi$$"),
        ("<span class=katex><math alttext='x_1'></math><span class=katex-html>x1</span></span>", "$x_1$"),
        ("<p><script type='math/tex; mode=display'>a < b</script>", "$$a < b$$"),
        ("<span class='math notranslate'>\\(a_b\\)</span>", "$a_b$"),
        (
            "<span class=mwe-math-element><span style='display:none'><math alttext='{\\displaystyle e}'></math>"
            "</span><img src=e.svg alt=e></span>",
            "$e$",
        ),
    ],
)
def test_a_formula_comes_once_as_latex(html, expected):
    assert markdown(html) == expected


def test_a_linked_note_becomes_a_footnote():
    html = (
        "<p>Ebb<a href=#n class=footnote-ref><sup>1</sup></a></p>"
        "<ol><li id=n>Going out <a href=#r class=footnote-back>↩</a></ol>"
    )
    assert markdown(html) == "Ebb[^1]\n\n[^1]: Going out"


def test_navigation_and_the_page_footer_go_but_an_articles_footer_stays():
    html = "<nav>Home</nav><article>Text<footer>By us</footer></article><footer>Imprint</footer>"
    assert markdown(html) == "Text\n\nBy us"
    assert markdown(html, keep_headers=True) == "Home\n\nText\n\nBy us\n\nImprint"


def test_a_page_of_nothing_but_navigation_keeps_it():
    assert markdown("<nav>Home</nav>") == "Home"


def test_noscript_counts_only_where_scripts_would_build_the_page():
    assert markdown("<p>Text</p><noscript>Turn on JavaScript</noscript>") == "Text"
    assert markdown(f"<div id=app></div><noscript>{'word ' * 60}</noscript>").startswith("word word")


@pytest.mark.parametrize("href", ["javascript:a()", " JaVa&#9;Script:a()", "data:text/html,a", "file:///etc"])
def test_an_unsafe_link_is_dropped_and_its_text_stays(href):
    document = unpress.convert_html(f'<a href="{href}">go</a>', base_url="https://example.com/")
    assert (document.markdown.strip(), codes(document)) == ("go", ["unsafe_link"])


def test_a_data_uri_is_never_printed_and_can_be_extracted():
    html = f"<img alt=Dot src='data:image/png;base64,{PNG_BASE64}'>"
    assert markdown(html) == "![Dot]()"
    assert [image.data for image in unpress.convert_html(html, image_dir="figs").images] == [PNG]


def test_links_resolve_against_the_base_url_and_the_base_element():
    html = "<a href=b>x</a>"
    assert markdown(html, base_url="https://example.com/a/") == "[x](https://example.com/a/b)"
    assert (
        markdown("<base href=/c/>" + html, base_url="https://example.com/a/")
        == "[x](https://example.com/c/b)"
    )


def test_include_keeps_each_match_once_in_page_order_and_exclude_wins():
    html = "<nav>n</nav><p>a</p><div class=x>b<p class=x>c</p><p class=ad>d</p></div>"
    assert markdown(html, include=[".x", "nav"], exclude=".ad") == "n\n\nb\n\nc"


def test_included_rows_and_items_stay_a_table_and_a_list():
    html = "<table><tr><th>a<th>b<tr><td>1<td>2</table><ul><li>c<li>d</ul>"
    assert markdown(html, include="tr, li") == "| a | b |\n| --- | --- |\n| 1 | 2 |\n\n- c\n- d"


def test_an_include_that_matches_nothing_is_reported():
    assert "no_match" in codes(unpress.convert_html("<p>a", include="main"))


def test_a_bad_selector_is_a_value_error():
    with pytest.raises(ValueError, match="not a valid CSS selector"):
        unpress.convert_html("<p>a", exclude="p[")


def test_metadata_comes_from_meta_tags_and_linked_data():
    head = """<title> Tides </title><meta name=description content=Why><link rel=canonical href=/t>
        <meta property=og:site_name content=Sea><meta property=og:image content=/i.png>
        <script type="application/ld+json">{"@graph": [{"@type": "NewsArticle", "datePublished": "2024-01-02",
        "author": [{"name": "A"}, {"name": "B"}]}]}</script>"""
    document = unpress.convert_html(page("x", head), base_url="https://example.com/")
    assert document.title == "Tides"
    assert document.metadata == {
        "title": "Tides",
        "description": "Why",
        "author": "A, B",
        "published": "2024-01-02",
        "language": "en",
        "canonical_url": "https://example.com/t",
        "site_name": "Sea",
        "image": "https://example.com/i.png",
    }


def test_the_declared_charset_is_used_unless_the_transport_or_a_str_says_otherwise():
    html = "<meta charset=koi8-r>Привет"
    assert markdown(html.encode("koi8-r")) == "Привет"
    assert markdown(html.encode("cp1251"), content_type="text/html; charset=windows-1251") == "Привет"
    assert markdown(html) == "Привет"


def test_a_link_within_the_page_does_not_repeat_a_token_from_its_address():
    document = unpress.convert_html(
        "<a href=#end>To the end</a>", base_url="https://example.com/a?token=secret"
    )
    assert document.markdown.strip() == "[To the end](#end)"


def test_an_icons_tooltip_is_not_the_title():
    assert unpress.convert_html("<svg><title>Close</title></svg><h1>Tides</h1>").title == "Tides"
