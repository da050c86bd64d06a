import io
import random
import zlib

import pikepdf
import pytest
from pikepdf import Array, Dictionary, Name
from support.tagging import Builder, Tagged, picture, prose, report_builder

import unpress
from unpress import LimitError, Limits


def nested_forms(depth, calls=1):
    builder = Builder().form("F0", prose(700))
    for level in range(1, depth):
        builder.form(f"F{level}", f"/F{level - 1} Do " * calls)
    return builder.page(f"/F{depth - 1} Do")


def test_forms_nest_up_to_the_limit_and_no_further():
    assert Tagged(nested_forms(256)).outline() == "P"
    with pytest.raises(LimitError, match="max_nesting_depth"):
        Tagged(nested_forms(257))


def test_forms_that_call_each_other_exponentially_hit_a_limit():
    with pytest.raises(LimitError, match="max_pdf_decoded_size"):
        Tagged(nested_forms(40, calls=2), limits=Limits(max_pdf_decoded_size=50_000))


def test_the_input_may_be_as_large_as_the_limit_and_no_larger():
    data = Builder().page(prose(700)).data()
    assert Tagged(data, limits=Limits(max_input_size=len(data))).report.pdfua
    with pytest.raises(LimitError, match="max_input_size"):
        Tagged(data, limits=Limits(max_input_size=len(data) - 1))


def test_a_stream_that_only_tagging_reads_is_held_to_the_limit():
    builder = Builder().page(prose(700))
    builder.pdf.Root.AcroForm = Dictionary(
        XFA=builder.pdf.make_stream(zlib.compress(b" " * 50_000), Filter=Name.FlateDecode)
    )
    assert Tagged(builder, limits=Limits(max_pdf_stream_size=50_000)).texts("P")
    with pytest.raises(LimitError, match="max_pdf_stream_size"):
        Tagged(builder, limits=Limits(max_pdf_stream_size=49_999))


def test_the_instructions_of_one_page_count_as_nodes_and_are_given_back():
    builder = Builder().page(prose(700) + "0 g " * 1000).page(prose(500) + "0 g " * 1000)
    assert Tagged(builder, limits=Limits(max_nodes=1600)).report.pdfua
    with pytest.raises(LimitError, match="max_nodes"):
        Tagged(builder, limits=Limits(max_nodes=1000))


def test_figures_for_a_vision_backend_count_towards_its_limit():
    builder = Builder().page(prose(700) + picture(72, 540) + picture(72, 350))
    assert Tagged(builder, backend="mock", limits=Limits(max_vision_pages=2)).report.pdfua
    with pytest.raises(LimitError, match="max_vision_pages"):
        Tagged(builder, backend="mock", limits=Limits(max_vision_pages=1))


def test_a_page_that_cannot_be_decoded_is_refused_rather_than_emptied():
    builder = Builder().page(prose(700)).page("")
    builder.pdf.pages[1].Contents.write(b"????", filter=Name.Unknown)
    with pytest.raises(unpress.DamagedFileError, match="could change how it looks"):
        Tagged(builder)


def test_fields_that_are_their_own_parents_and_kids_end():
    builder = Builder()
    field = builder.field("loop", [130, 300, 250, 314], TU="Loop")
    field.Parent, field.Kids = field, [field]
    assert Tagged(builder.page(prose(700), [field])).report.elements["Form"] == 1


def test_metadata_with_entities_is_started_afresh(tmp_path):
    (tmp_path / "secret").write_text("swordfish")
    rdf = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">&e;</rdf:RDF>'
    builder = Builder().page(prose(700))
    builder.pdf.Root.Metadata = builder.pdf.make_stream(
        f'<!DOCTYPE x [<!ENTITY e SYSTEM "{tmp_path}/secret">]>{rdf}'.encode()
    )
    packet = Tagged(builder.data(fix_metadata_version=False)).pdf.Root.Metadata.read_bytes()
    assert b"swordfish" not in packet
    assert b"&e;" not in packet


def mutated(data, chance):
    """With some values swapped for ones of another type, and some bytes of its streams changed."""
    pdf = pikepdf.open(io.BytesIO(data))
    objects = [each for each in pdf.objects if isinstance(each, Dictionary | pikepdf.Stream)]
    for _ in range(chance.randint(1, 4)):
        target = chance.choice(objects)
        keys = sorted(target.keys() - {"/Length"})
        if isinstance(target, pikepdf.Stream) and chance.random() < 0.6:
            content = bytearray(target.get_raw_stream_buffer())
            for _ in range(5 if content else 0):
                at = chance.randrange(len(content))
                content[at : at + chance.randint(0, 3)] = chance.choice(
                    [b"(", b"]", b" Q ", b"9" * 400, b"/#", b"\xff", b" EMC "]
                )
            target.write(bytes(content))
        elif keys:
            values = [
                -1,
                2**40,
                0.5,
                True,
                Name.X,
                "x",
                Array(),
                Array([None, 1, "x"]),
                Dictionary(),
                chance.choice(objects),
            ]
            target[chance.choice(keys)] = chance.choice(values)
    output = io.BytesIO()
    pdf.save(output, fix_metadata_version=False, compress_streams=False)
    return output.getvalue()


def test_a_mutated_file_is_tagged_or_refused_with_a_known_error():
    data, chance, tagged = report_builder().data(compress_streams=False), random.Random(1), 0
    for _ in range(40):
        try:
            source = mutated(data, chance)
        except (pikepdf.PdfError, RuntimeError):
            continue
        try:
            tagged += bool(unpress.tag(source, io.BytesIO()).elements)
        except unpress.UnpressError as error:
            assert not isinstance(error, unpress.InternalError), error
    assert tagged > 20
