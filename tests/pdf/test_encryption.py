import io
import re

import pikepdf
import pytest
from pikepdf import Encryption, ObjectStreamMode
from reportlab.lib.arciv import ArcIV
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas
from support.pdfs import Reading, pdf, rewritten, text
from support.samples import sample_pdf

import unpress
from unpress import DamagedFileError, LimitError, Limits, PasswordError
from unpress.pdf.cipher import _rc4

TWO_PAGES = pdf(text("one"), text("two"))
REVISIONS = {
    "RC4 40": {"R": 2, "aes": False, "metadata": False},
    "RC4 128": {"R": 3, "aes": False, "metadata": False},
    "RC4 filter": {"R": 4, "aes": False, "metadata": False},
    "AES 128": {"R": 4},
    "AES 128, plain metadata": {"R": 4, "metadata": False},
    "AES 256": {"R": 6},
}
every_revision = pytest.mark.parametrize("revision", REVISIONS.values(), ids=REVISIONS)
packed_or_not = pytest.mark.parametrize("packing", [ObjectStreamMode.disable, ObjectStreamMode.generate])


def locked(data=TWO_PAGES, revision=None, user="", packing=ObjectStreamMode.generate, **settings):
    encryption = Encryption(user=user, owner="owner", **(revision or {}))
    return rewritten(data, encryption=encryption, object_stream_mode=packing, **settings)


@every_revision
@packed_or_not
def test_text_links_fields_images_and_metadata_come_out_as_from_the_plain_file(revision, packing):
    plain = io.BytesIO()
    with pikepdf.open(io.BytesIO(sample_pdf())) as document:
        with document.open_metadata(update_docinfo=False) as metadata:
            metadata["dc:description"] = "Only in XMP"
        del document.docinfo["/Subject"]
        document.save(plain)
    expected = unpress.convert(plain.getvalue(), image_dir="images").to_json()
    assert "Only in XMP" in expected
    data = locked(plain.getvalue(), revision, packing=packing)
    assert unpress.convert(data, image_dir="images").to_json() == expected


@pytest.mark.parametrize("strength", [40, 128])
def test_another_producers_file_opens(strength):
    file = io.BytesIO()
    canvas = Canvas(file, encrypt=StandardEncryption("key", strength=strength))
    canvas.setTitle("Tides")
    canvas.drawString(72, 700, "Ebb")
    canvas.save()
    document = unpress.convert(file.getvalue(), password="key")
    assert (document.title, document.markdown) == ("Tides", "Ebb\n")


@pytest.mark.parametrize("length", range(10, 17))
def test_an_rc4_key_may_have_any_length(length):
    key = bytes(range(length))
    assert _rc4(key, ArcIV(key).encode(b"secret")) == b"secret"


def test_an_empty_user_password_opens_whatever_password_is_given():
    assert Reading(locked(), password="unneeded").page_texts == ["one", "two"]


@every_revision
def test_a_missing_or_wrong_password_is_named(revision):
    data = locked(revision=revision, user="sesame")
    assert Reading(data, password="sesame").texts == Reading(data, password="owner").texts == ["one"]
    with pytest.raises(PasswordError, match="--password"):
        Reading(data)
    with pytest.raises(PasswordError, match="wrong"):
        Reading(data, password="guess")


@every_revision
def test_a_password_may_have_accents(revision):
    assert Reading(locked(revision=revision, user="sésame"), password="sésame").texts == ["one"]


def test_a_certificate_is_named():
    with pytest.raises(PasswordError, match="certificate"):
        Reading(locked().replace(b"/Standard", b"/Adobe.PS"))


@every_revision
@packed_or_not
def test_wrong_offsets_are_repaired(revision, packing):
    reading = Reading(locked(revision=revision, packing=packing).replace(b"\n", b"\n\n" + b" " * 50, 1))
    assert (reading.page_texts, reading.warnings) == (["one", "two"], [("repaired_file", None)])


@every_revision
def test_a_linearized_file_that_is_cut_off_gives_its_first_page(revision):
    data = locked(revision=revision, packing=ObjectStreamMode.disable, linearize=True)
    reading = Reading(data[: int(re.search(rb"/E (\d+)", data)[1]) + 20])
    assert (reading.texts, reading.warnings[0]) == (["one"], ("truncated_file", None))


def test_without_its_trailer_only_the_newest_encryption_can_be_undone():
    def cut(revision):
        data = locked(revision=revision, packing=ObjectStreamMode.disable)
        return data[: data.rindex(b"\nxref")]

    assert Reading(cut({"R": 6})).page_texts == ["one", "two"]
    with pytest.raises(DamagedFileError, match="too damaged to decrypt"):
        Reading(cut({"R": 4}))


def test_an_encryption_dictionary_that_no_trailer_names_is_ignored():
    stray = b"\n99 0 obj << /Filter /Standard /O (a) /U (b) /V 1 /R 2 /P -1 >> endobj\n"
    assert Reading(TWO_PAGES.replace(b"\n", stray, 1)).page_texts == ["one", "two"]


def test_objects_that_are_never_read_cost_nothing_and_the_others_meet_our_limits():
    def with_arrays(key):
        file = io.BytesIO()
        with pikepdf.open(io.BytesIO(TWO_PAGES)) as document:
            arrays = [document.make_indirect(pikepdf.Array([0] * 200)) for _ in range(300)]
            document.pages[0].obj[key] = pikepdf.Array(arrays)
            document.save(file)
        return locked(file.getvalue())

    assert Reading(with_arrays("/Unused"), limits=Limits(max_nodes=20_000)).texts == ["one"]
    with pytest.raises(LimitError, match="max_nodes"):
        Reading(with_arrays("/Annots"), limits=Limits(max_nodes=20_000))
