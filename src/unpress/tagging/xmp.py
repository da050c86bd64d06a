"""The document's XMP packet: its title, and the PDF/UA identifier. All else in it stays."""

from typing import Final

from lxml import etree
from pikepdf import Name, Pdf, Stream

from unpress.tagging import objects
from unpress.tagging.content.view import EngineView

RDF: Final = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
DUBLIN_CORE: Final = "http://purl.org/dc/elements/1.1/"
PDFUA: Final = "http://www.aiim.org/pdfua/ns/id/"
PDFA: Final = "http://www.aiim.org/pdfa/ns/"
EMPTY_PACKET: Final = f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{RDF}"/></x:xmpmeta>'
WRAPPER: Final = '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>\n%s\n<?xpacket end="w"?>'
# PDF/A admits only the properties that it knows, or that the packet itself declares.
PDFUA_SCHEMA: Final = f"""<rdf:li xmlns:rdf="{RDF}" xmlns:pdfaSchema="{PDFA}schema#"
 xmlns:pdfaProperty="{PDFA}property#" rdf:parseType="Resource">
<pdfaSchema:schema>PDF/UA identification</pdfaSchema:schema>
<pdfaSchema:namespaceURI>{PDFUA}</pdfaSchema:namespaceURI>
<pdfaSchema:prefix>pdfuaid</pdfaSchema:prefix>
<pdfaSchema:property><rdf:Seq><rdf:li rdf:parseType="Resource">
<pdfaProperty:name>part</pdfaProperty:name>
<pdfaProperty:valueType>Integer</pdfaProperty:valueType>
<pdfaProperty:category>internal</pdfaProperty:category>
<pdfaProperty:description>The part of ISO 14289</pdfaProperty:description>
</rdf:li></rdf:Seq></pdfaSchema:property></rdf:li>"""


class Packet:
    """A packet that is not well-formed is replaced by an empty one. `pdfa` is the PDF/A part that it claims."""

    def __init__(self, pdf: Pdf, view: EngineView) -> None:
        data = view.data(objects.child(pdf.Root, "/Metadata"))
        view.budget.hold_nodes(data.count(b"<"))
        try:
            root = etree.fromstring(data.strip(b"\0 \t\r\n"), etree.XMLParser(resolve_entities=False))
        except etree.XMLSyntaxError:
            root = etree.fromstring(EMPTY_PACKET)
        if next(root.iter(f"{{{RDF}}}RDF"), None) is None or root.getroottree().docinfo.doctype:
            root = etree.fromstring(EMPTY_PACKET)
        self.root = root
        self.rdf = next(root.iter(f"{{{RDF}}}RDF"))
        self.about = next((each.get(f"{{{RDF}}}about", "") for each in self.rdf.iterfind("*")), "")
        part = f"{{{PDFA}id/}}part"
        claims = [each.get(part) or each.findtext(part) for each in self.rdf.iterfind("*")]
        self.pdfa = next((claim.strip() for claim in claims if claim), "")

    def write(self, pdf: Pdf, title: str | None, conforms: bool) -> None:
        self._remove(f"{{{PDFUA}}}")
        if title is not None:
            self._remove(f"{{{DUBLIN_CORE}}}title")
            choices = etree.SubElement(self._add("dc", DUBLIN_CORE, "title"), f"{{{RDF}}}Alt")
            language = {"{http://www.w3.org/XML/1998/namespace}lang": "x-default"}
            etree.SubElement(choices, f"{{{RDF}}}li", language).text = title
        if conforms:
            self._add("pdfuaid", PDFUA, "part").text = "1"
            if self.pdfa:
                self._declare_identifier()
        data = (WRAPPER % etree.tostring(self.root, encoding="unicode")).encode()
        pdf.Root.Metadata = Stream(pdf, data, Type=Name.Metadata, Subtype=Name.XML)

    def _remove(self, prefix: str) -> None:
        for description in self.rdf.iterfind("*"):
            for key in [key for key in description.attrib if key.startswith(prefix)]:
                del description.attrib[key]
            for each in [each for each in description.iterfind("*") if str(each.tag).startswith(prefix)]:
                description.remove(each)

    def _add(self, prefix: str, namespace: str, name: str) -> etree._Element:
        about = {f"{{{RDF}}}about": self.about}
        description = etree.SubElement(self.rdf, f"{{{RDF}}}Description", about, {prefix: namespace})
        return etree.SubElement(description, f"{{{namespace}}}{name}")

    def _declare_identifier(self) -> None:
        schemas = self.rdf.find(f"*/{{{PDFA}extension/}}schemas/{{{RDF}}}Bag")
        if schemas is None:
            extension = self._add("pdfaExtension", f"{PDFA}extension/", "schemas")
            schemas = etree.SubElement(extension, f"{{{RDF}}}Bag")
        if PDFUA not in etree.tostring(schemas, encoding="unicode", method="text"):
            schemas.append(etree.fromstring(PDFUA_SCHEMA))
