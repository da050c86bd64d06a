"""Writes marked content (14.6) into pages and forms. All else in a stream keeps its bytes.

Content with an id may be drawn only once, so a form that holds any is copied for each further use.
"""

import zlib
from copy import copy
from dataclasses import dataclass, field
from typing import Final

import pikepdf
from pikepdf import Dictionary, Name, Object, Pdf, PdfError

from unpress.runtime.budget import Budget
from unpress.tagging import objects
from unpress.tagging.catalog import language_tag
from unpress.tagging.content.cutting import cut
from unpress.tagging.content.resources import named
from unpress.tagging.content.shows import Show
from unpress.tagging.content.tracing import NESTING, Paint, TracedStream
from unpress.tagging.elements import DECORATION, ContentItem, Slot, Stream

END: Final = b"\nEMC\n"
KEPT_PROPERTIES: Final = ("/ActualText", "/Alt", "/E")


@dataclass
class Edits:
    """By an instruction's ordinal: what goes before it, in its place, and after it."""

    before: dict[int, bytes] = field(default_factory=dict)
    instead: dict[int, bytes] = field(default_factory=dict)
    after: dict[int, bytes] = field(default_factory=dict)

    def applied(self, traced: TracedStream) -> bytes:
        data, pieces, position = traced.content.data, [], 0
        for ordinal in sorted({*self.before, *self.instead, *self.after}):
            _, start, end = traced.content.instructions[ordinal]
            middle = b"\n%b\n" % self.instead[ordinal] if ordinal in self.instead else data[start:end]
            before, after = self.before.get(ordinal, b""), self.after.get(ordinal, b"")
            pieces += [data[position:start], before, middle, after]
            position = end
        return b"".join([*pieces, data[position:]])


class Marker:
    """Writes the marks of one document. `streams` hold ids, and are in the parent tree's order."""

    def __init__(self, pdf: Pdf, budget: Budget) -> None:
        self.pdf = pdf
        self.budget = budget
        self.streams: list[Stream] = []
        self.used_forms: set[tuple[int, int]] = set()
        self.unmarked_forms: dict[tuple[tuple[int, int], bytes], Object] = {}

    def mark_page(self, traced: TracedStream) -> None:
        page = traced.holder
        _lift_owners(traced)
        data = self._rewritten(traced, self._new_stream(page))
        page.Contents = pikepdf.Stream(self.pdf, b"")
        self._write(page.Contents, data)

    def _new_stream(self, page: Object, form: Object | None = None) -> Stream:
        (page if form is None else form).StructParents = len(self.streams)
        self.streams.append(Stream(page, form))
        return self.streams[-1]

    def _write(self, stream: Object, data: bytes) -> None:
        packed = zlib.compress(data)
        self.budget.charge_text(len(packed))
        stream.write(packed, filter=Name.FlateDecode)

    def _rewritten(self, traced: TracedStream, stream: Stream | None) -> bytes:
        """With no `stream`, the content lies within one mark of its caller's, and gets none of its own."""
        edits = Edits()
        _drop_old_marks(traced, edits)
        instructions = traced.content.instructions
        open_slot: Slot | None = None
        last = -1
        for paint in traced.paints:
            self.budget.tick()
            if stream is not None:
                owner = paint.owners[0][1] if paint.owners else None
                between = instructions[last + 1 : paint.first]
                if owner is open_slot is not None and not any(each.operator in NESTING for each in between):
                    edits.after[last] = edits.after[last].removeprefix(END)
                elif owner is not None:
                    edits.before[paint.first] = _begin(owner, stream)
                if paint.show is not None and (pieces := _mark_text(paint.show, paint.owners, stream)):
                    edits.instead[paint.first] = pieces
                if paint.owners:
                    edits.after[paint.last] = END + edits.after.get(paint.last, b"")
                open_slot, last = paint.owners[-1][1] if paint.owners else None, paint.last
            if paint.form is not None:
                self._call_form(paint, paint.form, traced, None if paint.owners else stream, edits)
        return edits.applied(traced)

    def _call_form(
        self, paint: Paint, inner: TracedStream, caller: TracedStream, stream: Stream | None, edits: Edits
    ) -> None:
        original = inner.holder
        if stream is not None:
            form = self._unused(original)
            self._write(form, self._rewritten(inner, self._new_stream(stream.page, form)))
        else:
            data = self._rewritten(inner, None)
            if (original.objgen, data) not in self.unmarked_forms:
                form = self.unmarked_forms[original.objgen, data] = self._unused(original)
                objects.remove(form, "/StructParents")
                if form is not original or data != inner.content.data:
                    self._write(form, data)
            form = self.unmarked_forms[original.objgen, data]
        if form.objgen != original.objgen:
            forms = caller.category("/XObject")
            name = f"/Tagged{form.objgen[0]}"
            while name in forms and getattr(forms[name], "objgen", None) != form.objgen:
                name += "x"
            forms[name] = form
            edits.instead[paint.first] = b"%b Do" % name.encode()

    def _unused(self, form: Object) -> Object:
        """The form itself the first time, and then a copy with no data."""
        if form.objgen not in self.used_forms:
            self.used_forms.add(form.objgen)
            return form
        self.budget.hold_nodes(1)
        twin = pikepdf.Stream(self.pdf, b"", copy(form.stream_dict))
        objects.remove(twin, "/DecodeParms", "/DL")
        return twin


def _lift_owners(traced: TracedStream) -> None:
    """A form whose content all has one owner is marked where it is called."""
    for paint in traced.paints:
        if paint.form is not None:
            _lift_owners(paint.form)
            inner = paint.form.paints
            owners = {each.owners[0][1] if len(each.owners) == 1 else None for each in inner}
            if not inner:
                paint.owners = [(0, DECORATION)]
            elif len(owners) == 1 and None not in owners:
                paint.owners = inner[0].owners


def _begin(slot: Slot, stream: Stream) -> bytes:
    if slot.is_artifact:
        edge = slot.element.alt.encode()
        return b"\n/Artifact<</Type/Pagination/Subtype/%b>>BDC\n" % edge if edge else b"\n/Artifact BMC\n"
    if slot.opens_in is not None:
        slot.opens_in.items.append(slot.element)
        slot.opens_in = None
    identifier = len(stream.parents)
    stream.parents.append(None)
    slot.items.append(ContentItem(stream, identifier))
    return b"\n/%b<</MCID %d>>BDC\n" % (slot.element.role.encode(), identifier)


def _mark_text(show: Show, owners: list[tuple[int, Slot]], stream: Stream) -> bytes | None:
    """The first owner's mark is open. Returns what replaces the instruction, if it has further owners."""
    starts = [start for start, _ in owners]
    marks: list[bytes] = []
    for (start, slot), end in zip(owners, [*starts[1:], len(show.texts)]):
        marks.append(END + _begin(slot, stream) if marks else b"")
        if slot.items and isinstance(latest := slot.items[-1], ContentItem):
            latest.text += "".join(show.texts[start:end])
    return b"".join([mark + piece for mark, piece in zip(marks, cut(show, starts))]) if owners[1:] else None


def _drop_old_marks(traced: TracedStream, edits: Edits) -> None:
    """Earlier ids and artifacts go. Layers and replacement text stay, and every mark that stays is closed."""
    dropped: list[bool] = []
    for ordinal, instruction in enumerate(traced.content.instructions):
        operator = instruction.operator
        if operator == b"EMC":
            if not dropped or dropped.pop():
                edits.instead[ordinal] = b""
        elif operator in (b"BMC", b"BDC"):
            replacement = _without_structure(*traced.content.first_name(instruction), traced)
            dropped.append(replacement == b"")
            if replacement is not None:
                edits.instead[ordinal] = replacement
    if not all(dropped):
        edits.after[len(traced.content.instructions) - 1] = END * dropped.count(False)


def _without_structure(tag: bytes, written: bytes, traced: TracedStream) -> bytes | None:
    """The replacement for a BMC or BDC that the file already had: empty to drop it, and None to keep it."""
    if tag == b"/OC":
        return None
    if tag == b"/Artifact":
        return b""
    try:
        listed = traced.category("/Properties")
        properties = Object.parse(written) if b"<<" in written else named(listed, written)
    except PdfError:
        return b""
    if not isinstance(properties, Dictionary) or ("/MCID" not in properties and "/Lang" not in properties):
        return None
    texts = {key: properties.get(key) for key in KEPT_PROPERTIES}
    kept = Dictionary({key: text for key, text in texts.items() if isinstance(text, pikepdf.String)})
    if language := language_tag(objects.text(properties, "/Lang")):
        kept.Lang = language
    return b"/Span%bBDC" % kept.unparse() if len(kept) else b""
