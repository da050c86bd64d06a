"""veraPDF judges each specimen. It is called once, because it is slow to start."""

import json
import shutil
import subprocess
from pathlib import Path

import pikepdf
import pytest
from pikepdf import Dictionary, Name
from support.tagging import PROSE, Builder, Tagged, glyph_codes, picture, prose, report_builder, show, table

pytestmark = pytest.mark.skipif(shutil.which("verapdf") is None, reason="verapdf is not on PATH")


def forms():
    builder = (
        Builder().form("Rule", "/Artifact BMC 72 720 400 1 re f EMC").form("Body", prose(500) + "/Rule Do")
    )
    return builder.page("/Body Do 1 0 0 1 0 -200 cm /Body Do").page(
        "/Rule Do /P <</MCID 4>> BDC /Body Do EMC"
    )


def annotations():
    builder = Builder()
    note = builder.annotation("Text", [500, 700, 520, 720], Contents="Check this")
    group = builder.pdf.make_indirect(Dictionary(FT=Name.Btn, T="answer", Ff=1 << 15))
    group.Kids = [builder.annotation("Widget", [72, y - 2, 82, y + 8], Parent=group) for y in (500, 460)]
    others = [
        builder.field("name", [130, 596, 250, 610]),
        builder.annotation("Popup", [400, 600, 500, 700], Parent=note),
        builder.annotation("Highlight", [72, 697, 200, 709]),
        builder.link([72, 100, 90, 120]),
    ]
    builder.pdf.Root.AcroForm.Fields.append(group)
    labels = show("Name", 72, 600) + show("Yes", 88, 500) + show("No", 88, 460)
    return builder.page(prose(700) + labels, [note, *group.Kids, *others])


def fonts():
    builder = Builder()
    builder.resources.Font.Wide = builder.composite_font()
    builder.resources.Font.F = builder.embedded_font("compact")
    builder.resources.Font.F.FontDescriptor.CharSet = "/a"
    return builder.page(prose(700) + f"BT /Wide 10 Tf 72 500 Td {glyph_codes(PROSE)} Tj ET")


def merged_cells():
    return Builder().page(
        table([["Valley", "Animals", None], ["North", "", "14"], ["South", "none", None]], 600)
    )


def word_gaps():
    builder = Builder()
    return builder.page(
        "BT /F 10 Tf 72 700 Td [(See)-300(the)-300(map)-300(here)] TJ ET", [builder.link([90, 697, 128, 709])]
    )


def encrypted():
    return Builder().page(prose(700)).data(encryption=pikepdf.Encryption(owner="owner"), min_version="2.0")


def with_font(change):
    builder = Builder().page(prose(700))
    builder.resources.Font.F = change(builder)
    return builder


SOUND = {
    each.__name__: each
    for each in (report_builder, forms, annotations, fonts, merged_cells, word_gaps, encrypted)
}
FAULTY = {
    "7.3-1": lambda: Builder().page(prose(700) + picture(72, 500)),
    "7.21.4.1-1": lambda: with_font(
        lambda _: Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica)
    ),
    "7.21.4.1-2": lambda: with_font(lambda builder: builder.embedded_font("compact", without="v")),
}


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    """For each specimen, whether we claim PDF/UA, and the rules that it fails."""
    folder = tmp_path_factory.mktemp("verapdf")
    claims = {}
    for name, build in (SOUND | FAULTY).items():
        tagged = Tagged(build())
        if "guessed_labels" in tagged.codes:
            confirmed = {each.id: each.description for each in tagged.report.descriptions}
            tagged = Tagged(build(), descriptions=confirmed)
        claims[name] = tagged.report.pdfua
        (folder / f"{name}.pdf").write_bytes(tagged.data)
    output = subprocess.run(
        ["verapdf", "--flavour", "ua1", "--format", "json", folder], capture_output=True
    ).stdout
    found = {}
    for job in json.loads(output)["report"]["jobs"]:
        name, rules = (
            Path(job["itemDetails"]["name"]).stem,
            job["validationResult"][0]["details"]["ruleSummaries"],
        )
        found[name] = claims[name], {f"{rule['clause']}-{rule['testNumber']}" for rule in rules}
    return found


@pytest.mark.parametrize("name", SOUND)
def test_a_file_with_the_identifier_passes_outright(verdicts, name):
    assert verdicts[name] == (True, set())


@pytest.mark.parametrize("rule", FAULTY)
def test_a_file_without_it_fails_only_for_what_the_report_names(verdicts, rule):
    assert verdicts[rule] == (False, {"5-1", rule})
