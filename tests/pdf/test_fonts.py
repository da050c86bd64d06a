"""From codes to text, and from fonts to styles."""

import io

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.psCharStrings import T2CharString
from fontTools.pens.ttGlyphPen import TTGlyphPen
from support.pdfs import PdfBuilder, Reading, pdf, to_unicode

from unpress.model.page import DOWNWARD

GLYPHS = [".notdef", "Omega", "eacute", "f_i"]


def read(font, string, builder=None):
    builder = builder or PdfBuilder()
    builder.page(f"BT /U 10 Tf 72 700 Td {string} Tj ET", fonts=f"/U << /Type /Font {font} >>")
    return Reading(builder)


def composite(encoding="/Identity-H", ordering="Identity", descendant="", name="Some"):
    return (
        f"/Subtype /Type0 /Encoding {encoding} /DescendantFonts [<< /Subtype /CIDFontType2 /BaseFont /{name} "
        f"/CIDSystemInfo << /Registry (Adobe) /Ordering ({ordering}) >> {descendant} >>]"
    )


def truetype(characters, names):
    font = FontBuilder(1000)
    font.setupGlyphOrder(GLYPHS)
    font.setupCharacterMap(characters)
    font.setupGlyf({name: TTGlyphPen(None).glyph() for name in GLYPHS})
    font.setupHorizontalMetrics(dict.fromkeys(GLYPHS, (500, 0)))
    font.setupHorizontalHeader()
    font.setupPost(keepGlyphNames=names)
    file = io.BytesIO()
    font.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("font", "string", "expected"),
    [
        ("/BaseFont /Helvetica", r"(it\047s \256ne)", "it’s fine"),
        ("/BaseFont /Helvetica /Encoding /WinAnsiEncoding", r"(\200 \351\255)", "€ é-"),
        ("/BaseFont /Helvetica /Encoding /MacRomanEncoding", r"(\216\245)", "é•"),
        ("/BaseFont /Symbol", "(abp)", "αβπ"),
        ("/BaseFont /ZapfDingbats", "(4n)", "✔■"),
        ("/BaseFont /Wingdings-Regular /Encoding /WinAnsiEncoding", r"(\374\376)", "✓☑"),
        ("/Encoding << /Differences [1 /uni0416 /u1D400 /a.sc /f_f_l /Asmall] >>", "<0102030405>", "Ж𝐀affla"),
        (
            "/Encoding << /Differences [1 /summationdisplay /parenleftBig /angbracketleft] >>",
            "<010203>",
            "∑(⟨",
        ),
        ("/Encoding << /Differences [1 /esuperior /onefitted /dotlessj] >>", "<010203>", "e1ȷ"),
        ("/BaseFont /AdvP4C4E74 /Encoding << /Differences [1 /C0 /onequarter /C20] >>", "<010203>", "−=≤"),
        ("/Encoding << /Differences [1 /G48 /C105] >>", "<0102>", "Hi"),
        ("/Subtype /Type3 /Encoding << /Differences [12 /a12 110 /a110] >>", r"(\014n)", "fin"),
        ("/Subtype /Type3 /Name /F8 /Encoding << /Differences [136 /a136] >>", "<88>", "•"),
        (
            "/Subtype /Type3 /Name /F8 /Encoding << /Differences [97 /a97 170 /a170 255 /a255] >>",
            "<aa61ff>",
            "łaß",
        ),
        ("/Subtype /Type3 /Encoding << /Differences [97 /a97 255 /a255] >>", "<61ff>", "aÿ"),
    ],
)
def test_a_simple_font_is_read_by_its_encoding(font, string, expected):
    assert read(font, string).texts == [expected]


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ("1 beginbfrange <01> <03> <0061> endbfrange", "abc"),
        ("1 beginbfrange <0001> <0003> [<0078> <00790079> <d835dc00>] endbfrange", "xyy𝐀"),
        ("9 beginbfchar <01><41> <02> /eacute (\\003) (\\000B) endbfchar", "AéB"),
        ("1 beginbfrange <01> <03> <00660066> endbfrange", "fffgfh"),
        ("1 beginbfrange <00000000> <ffffffff> <0040> endbfrange", "ABC"),
    ],
)
def test_to_unicode_is_read_in_each_of_its_forms(entries, expected):
    builder = PdfBuilder()
    assert read(f"/ToUnicode {builder.stream(entries)}", "<010203>", builder).texts == [expected]


def test_the_encoding_speaks_where_to_unicode_is_silent_or_private():
    builder = PdfBuilder()
    mapping = builder.stream(to_unicode({65: "\ue000", 66: "\0"}))
    assert read(f"/Encoding /WinAnsiEncoding /ToUnicode {mapping}", "(ABC)", builder).texts == ["ABC"]


def test_a_symbol_fonts_private_characters_become_real_ones():
    builder = PdfBuilder()
    mapping = builder.stream(to_unicode({1: "\uf0b7", 2: "\uf061"}, 4))
    assert read(composite(name="SymbolMT") + f" /ToUnicode {mapping}", "<00010002>", builder).texts == ["•α"]


def test_a_type_1_program_gives_its_own_encoding():
    builder = PdfBuilder()
    program = (
        "%!PS\n/Encoding 256 array\ndup 65 /alpha put\ndup 8#102/beta put\nreadonly def\ncurrentfile eexec"
    )
    font = f"/FontDescriptor << /FontFile {builder.stream(program, compress=True)} >>"
    assert read(font, "(AB)", builder).texts == ["αβ"]


def test_a_compact_program_gives_its_own_encoding():
    font = FontBuilder(1000, isTTF=False)
    font.setupGlyphOrder(GLYPHS)
    font.setupCFF("Some", {}, {name: T2CharString(program=["endchar"]) for name in GLYPHS}, {})
    font.font["CFF "].cff[0].Encoding = [".notdef"] * 65 + GLYPHS[1:] + [".notdef"] * 188
    builder = PdfBuilder()
    program = builder.stream(font.font["CFF "].compile(font.font))
    assert read(f"/FontDescriptor << /FontFile3 {program} >>", "(ABC)", builder).texts == ["Ωéfi"]


@pytest.mark.parametrize(
    ("characters", "names", "expected"),
    [({0x416: "Omega", 0x1F600: "eacute", 0x78: "f_i"}, False, "xЖ😀"), ({}, True, "fiΩé")],
)
def test_a_truetype_program_gives_its_characters_or_names(characters, names, expected):
    builder = PdfBuilder()
    program = builder.stream(truetype(characters, names))
    glyph_map = builder.stream(bytes([0, 0, 0, 3, 0, 1, 0, 2]))
    font = composite(descendant=f"/CIDToGIDMap {glyph_map} /FontDescriptor << /FontFile2 {program} >>")
    assert read(font, "<000100020003>", builder).texts == [expected]


@pytest.mark.parametrize(
    ("encoding", "codec", "words"),
    [
        ("90ms-RKSJ-H", "cp932", "日本語ABCｶﾅ"),
        ("EUC-H", "euc_jp", "日本語"),
        ("GBK-EUC-H", "gbk", "简体中文ab"),
        ("GBK2K-H", "gb18030", "中㐀文"),
        ("ETen-B5-H", "big5", "繁體中文"),
        ("KSCms-UHC-H", "cp949", "한국어"),
        ("UniJIS-UTF16-H", "utf-16-be", "𠮟る"),
        ("UniGB-UCS2-H", "utf-16-be", "中文"),
    ],
)
def test_a_predefined_cmap_needs_no_to_unicode(encoding, codec, words):
    assert read(composite("/" + encoding), f"<{words.encode(codec).hex()}>").texts == [words]


def test_cids_of_a_known_collection_need_no_to_unicode():
    assert read(composite(ordering="Japan1"), "<0022034b>").texts == ["Aあ"]


def test_an_embedded_cmap_builds_on_the_one_it_uses():
    builder = PdfBuilder()
    cmap = builder.stream("/90ms-RKSJ-H usecmap 1 begincidchar <41> 843 endcidchar")
    assert read(composite(cmap), "<4142>", builder).texts == ["あB"]


def test_vertical_writing_runs_down_the_page():
    (run,) = read(composite("/UniJIS-UCS2-V"), "<7e2666f8304d>").runs
    assert (run.text, run.turn, run.left, run.right) == ("縦書き", DOWNWARD, 92, 122)
    assert (run.top + run.bottom) / 2 == pytest.approx(612 - 72)


def test_composite_widths_come_from_lists_ranges_and_the_default():
    (run,) = read(
        composite(ordering="Japan1", descendant="/DW 100 /W [34 [200] 35 36 400]"), "<0022002300240025>"
    ).runs
    assert run.right - run.left == pytest.approx(11)


def test_glyph_indexes_are_read_where_their_widths_show_the_usual_order():
    widths = "/W [3 [278] 68 [556] 72 [556] 76 [222] 79 [222] 80 [833]]"
    assert read(composite(descendant=widths), "<00500044004c004f>").texts == ["mail"]


def test_cids_that_start_at_a_space_are_read_as_unicode():
    assert read(composite(descendant="/W [32 [250] 72 [700]]"), "<00480020042f>").texts == ["H Я"]


def test_a_chinese_system_font_that_claims_to_be_simple_is_read_as_gbk():
    assert read("/BaseFont /#CB#CE#CC#E5 /Encoding /WinAnsiEncoding", "<d6d0cec441>").texts == ["中文A"]


def test_two_byte_codes_of_a_lost_font_are_not_read_as_letters():
    reading = Reading(pdf("BT /Lost 9 Tf 9 9 Td <002b0048> Tj ET"))
    assert (reading.texts, reading.warnings) == ([], [("undecodable_text", 1)])


def test_glyphs_of_unknown_meaning_give_a_warning_and_no_gibberish():
    reading = read(composite(), "<004100420043>")
    assert (reading.texts, reading.page.undecodable_glyphs) == ([], 3)
    assert reading.warnings == [("undecodable_text", 1)]


def test_a_renumbered_subset_is_not_read_as_ascii():
    builder = PdfBuilder()
    descriptor = f"/FontDescriptor << /FontFile2 {builder.stream(truetype({}, False))} >>"
    reading = read(
        f"/Subtype /TrueType /FirstChar 1 /Widths [{'500 ' * 70}] {descriptor}", "(\\001!A)", builder
    )
    assert (reading.texts, reading.warnings) == ([], [("undecodable_text", 1)])


def test_a_type_3_font_at_an_odd_scale_has_its_true_size():
    (run,) = read(
        "/Subtype /Type3 /FontMatrix [0.01 0 0 0.01 0 0] /FirstChar 97 /Widths [208 208]", "(ab)"
    ).runs
    assert (run.text, run.size) == ("ab", pytest.approx(40))


@pytest.mark.parametrize(
    ("name", "descriptor", "style"),
    [
        ("ABCDEF+Arial-BoldItalicMT", "", "bold italic"),
        ("MinionPro-It", "", "italic"),
        ("HelveticaNeueLTStd-Bd", "", "bold"),
        ("NimbusRomNo9L-Medi", "", "bold"),
        ("LinLibertineTBI", "", "bold italic"),
        ("ArialBlack", "", "bold"),
        ("BlackChancery", "", ""),
        ("DejaVuSansMono-Oblique", "", "italic monospace"),
        ("LMMono10-Regular", "", "monospace"),
        ("HiraKakuProN-W6", "", "bold"),
        ("Roboto-Medium", "", ""),
        ("CMBX12", "", "bold"),
        ("CMTI10", "", "italic"),
        ("CMTT10", "", "monospace"),
        ("CMMI10", "", "italic math"),
        ("CMSY10", "/ItalicAngle -14", "math"),
        ("MonotypeCorsiva", "", ""),
        ("F1", "/FontWeight 700 /ItalicAngle -12", "bold italic"),
        ("F2", "/StemV 160", "bold"),
        ("Lato-Regular", "/StemV 160", ""),
    ],
)
def test_style_comes_from_the_name_and_the_descriptor(name, descriptor, style):
    face = read(f"/BaseFont /{name} /FontDescriptor << {descriptor} >>", "(a)").runs[0].face
    assert " ".join(key for key in ("bold", "italic", "monospace", "math") if getattr(face, key)) == style
    assert face.name == name.removeprefix("ABCDEF+")


@pytest.mark.parametrize(("count", "expected"), [(10, False), (40, True)])
def test_equal_widths_mean_monospace_unless_they_could_be_only_figures(count, expected):
    assert (
        read(f"/BaseFont /F /FirstChar 48 /Widths [{'600 ' * count}]", "(1)").runs[0].face.monospace
        is expected
    )


@pytest.mark.parametrize("name", ["UniJIS", "UniJIS2004", "UniJISX0213"])
@pytest.mark.parametrize(("form", "codec"), [("UTF8", "utf-8"), ("UTF32", "utf-32-be")])
def test_a_cmap_for_any_encoding_of_unicode_is_read(name, form, codec):
    string = "Aé日本𠮟".encode(codec).hex()
    assert read(composite(f"/{name}-{form}-H", "Japan1"), f"<{string}>").texts == ["Aé日本𠮟"]


def test_a_utf8_code_has_the_width_of_its_cid():
    run = read(composite("/UniJIS-UTF8-H", "Japan1", "/W [34 [700]]"), "(A)").runs[0]
    assert run.right - run.left == pytest.approx(7)


def test_the_codes_of_an_unknown_cmap_are_not_taken_for_cids():
    reading = read(composite("/Hojo-H", "Japan1"), "<0022>")
    assert (reading.texts, reading.warnings) == ([], [("undecodable_text", 1)])
