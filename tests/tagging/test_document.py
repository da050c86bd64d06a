import io
import json

import pikepdf
import pytest
from pikepdf import Dictionary, Name
from support.tagging import Builder, Tagged, picture, prose, show

import unpress
from unpress.cli.main import main


def plain(title="A survey"):
    return Builder(title).page(prose(700))


def signed():
    builder = Builder()
    signature = Dictionary(Type=Name.Sig, ByteRange=[0, 1, 2, 3], Contents=b"\0")
    return builder.page(prose(700), [builder.field("s", [0, 0, 0, 0], "Sig", V=signature, TU="Signature")])


def test_the_catalog_says_that_the_file_is_tagged_and_shows_its_title():
    catalog = Tagged(plain(), language="pt_BR").pdf.Root
    assert (catalog.MarkInfo.Marked, catalog.ViewerPreferences.DisplayDocTitle, catalog.Lang) == (
        True,
        True,
        "pt-BR",
    )


def test_a_declared_language_stays():
    builder = plain()
    builder.pdf.Root.Lang = "de-DE"
    tagged = Tagged(builder, language="en")
    assert (tagged.pdf.Root.Lang, tagged.codes, tagged.report.pdfua) == ("de-DE", ["kept_language"], True)


def test_no_language_is_guessed():
    tagged = Tagged(plain(), language=None)
    assert ("/Lang" in tagged.pdf.Root, tagged.codes, tagged.has_identifier()) == (
        False,
        ["missing_language"],
        False,
    )


def test_a_language_that_is_no_tag_is_refused():
    with pytest.raises(ValueError, match="no language tag"):
        Tagged(plain(), language="English")


@pytest.mark.parametrize("declared", ["", "Untitled-1", "Microsoft Word - draft", "paper.dvi"])
def test_the_title_on_the_page_replaces_a_producer_s_placeholder(declared):
    tagged = Tagged(Builder(declared).page(show("Sheep & <goats>", 72, 730, 24) + prose(700)))
    assert tagged.pdf.docinfo.Title == tagged.pdf.open_metadata()["dc:title"] == "Sheep & <goats>"
    assert tagged.report.pdfua


def test_first_words_that_stand_in_for_a_title_withhold_the_identifier():
    assert Tagged(plain("")).codes == ["missing_title"]
    assert Tagged(plain(""), title="Herds").report.pdfua


def test_other_metadata_stays_and_an_earlier_claim_of_pdfua_does_not():
    builder = plain()
    with builder.pdf.open_metadata(update_docinfo=False) as metadata:
        metadata["dc:creator"] = ["Office of Herds"]
        metadata["{http://www.aiim.org/pdfua/ns/id/}part"] = "1"
    tagged = Tagged(builder, language=None)
    assert tagged.pdf.open_metadata()["dc:creator"] == ["Office of Herds"]
    assert "{http://www.aiim.org/pdfua/ns/id/}part" not in tagged.pdf.open_metadata()


def test_metadata_that_opens_with_a_comment_gets_its_title():
    rdf = b'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><!-- by hand --></rdf:RDF>'
    builder = plain()
    builder.pdf.Root.Metadata = builder.pdf.make_stream(rdf)
    tagged = Tagged(builder.data(fix_metadata_version=False))
    assert b">A survey<" in tagged.pdf.Root.Metadata.read_bytes()


def test_a_pdfa_1_file_gets_the_schema_of_the_identifier_and_no_object_streams():
    builder = plain()
    with builder.pdf.open_metadata(update_docinfo=False) as metadata:
        metadata["pdfaid:part"] = "1"
    tagged = Tagged(builder)
    assert b"<pdfaSchema:prefix>pdfuaid<" in tagged.pdf.Root.Metadata.read_bytes()
    assert b"/ObjStm" not in tagged.data


def test_a_tagged_file_is_refused_unless_forced():
    once = Tagged(plain())
    with pytest.raises(unpress.TaggingError, match="already tagged; --force"):
        Tagged(once.data)
    assert Tagged(once.data, force=True).texts("P") == once.texts("P")


def test_forcing_keeps_the_descriptions_that_figures_had():
    once = Tagged(Builder().page(prose(700) + picture(72, 500)), descriptions={"figure-1-1": "A map"})
    assert Tagged(once.data, force=True).elements("Figure")[0].Alt == "A map"


def test_a_signed_file_is_refused_unless_forced():
    with pytest.raises(unpress.TaggingError, match="is signed"):
        Tagged(signed())
    assert Tagged(signed(), force=True).codes == ["broken_signature"]


def test_a_field_that_waits_for_a_signature_is_no_reason_to_refuse():
    builder = signed()
    del builder.pdf.Root.AcroForm.Fields[0].V
    assert Tagged(builder).report.pdfua


@pytest.mark.parametrize("revision", [4, 6])
def test_an_encrypted_file_keeps_both_passwords_and_its_permissions(revision):
    allowed = pikepdf.Permissions(print_highres=False)
    data = plain().data(
        encryption=pikepdf.Encryption(owner="owner", user="user", R=revision, allow=allowed),
        min_version="2.0",
    )
    with pytest.raises(unpress.PasswordError):
        Tagged(data)
    tagged = Tagged(data, password="user")
    assert tagged.data.startswith(b"%PDF-1.7")
    assert (tagged.pdf.encryption.R, tagged.pdf.allow.print_highres) == (revision, False)
    assert pikepdf.open(io.BytesIO(tagged.data), password="owner").owner_password_matched
    assert tagged.looks_as_before()


def test_a_scan_is_refused_and_a_scanned_page_among_others_is_reported():
    scan = picture(0, 0, 612, 792)
    builder = Builder().page(scan)
    image = builder.resources.XObject.Picture
    image.Width, image.Height = 850, 1100
    image.write(bytes(range(250)) * 3740)
    with pytest.raises(unpress.TaggingError, match="OCR tool"):
        Tagged(builder)
    assert "unread_content" in Tagged(builder.page(prose(700))).codes


def test_what_is_no_pdf_is_refused():
    with pytest.raises(unpress.UnsupportedFormatError, match="only a PDF"):
        Tagged(b"<h1>Hello</h1>")


def test_the_command_writes_the_file_and_the_report_and_names_what_is_missing(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.pdf").write_bytes(Builder().page(prose(700) + picture(72, 500)).data())
    words = ["tag", "in.pdf", "-o", "out.pdf", "--language", "en", "--report", "report.json"]
    assert main(words) == 0
    assert "warning[missing_description]: page 1: figure-1-1" in capsys.readouterr().err
    report = (tmp_path / "report.json").read_text().replace('"description": ""', '"description": "A map"')
    (tmp_path / "report.json").write_text(report)
    assert main([*words, "--descriptions", "report.json"]) == 0
    assert json.loads((tmp_path / "report.json").read_text())["pdfua"]
    assert capsys.readouterr().err == "tagged with the PDF/UA-1 identifier\n"


def test_the_input_is_never_overwritten_and_a_refusal_writes_nothing(tmp_path, capsys):
    source = tmp_path / "in.pdf"
    source.write_bytes(data := signed().data())
    with pytest.raises(unpress.OutputError):
        unpress.tag(source, source, force=True)
    assert (
        main(["tag", str(source), "-o", str(tmp_path / "out.pdf"), "--force", "--report", str(source)]) == 1
    )
    assert main(["tag", str(source), "-o", str(tmp_path / "out.pdf")]) == 1
    assert "error[tagging_refused]" in capsys.readouterr().err
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [data]


def test_an_output_file_that_cannot_be_written_is_a_known_error(tmp_path):
    (tmp_path / "out.pdf").touch()
    with (tmp_path / "out.pdf").open("rb") as output, pytest.raises(unpress.OutputError):
        unpress.tag(plain().data(), output)


@pytest.mark.parametrize(("state", "codes"), [(Name.ON, []), (Name.OFF, ["forbidden_feature"])])
def test_a_rule_that_switches_a_layer_is_dropped_only_if_it_changes_nothing(state, codes):
    builder = plain()
    layer = builder.pdf.make_indirect(
        Dictionary(Name="Stamp", Usage=Dictionary(Print=Dictionary(PrintState=state)))
    )
    rule = Dictionary(Event=Name.Print, Category=[Name.Print], OCGs=[layer])
    builder.pdf.Root.OCProperties = Dictionary(OCGs=[layer], D=Dictionary(AS=[rule]))
    tagged = Tagged(builder)
    assert (tagged.codes, "/AS" in tagged.pdf.Root.OCProperties.D) == (codes, bool(codes))
