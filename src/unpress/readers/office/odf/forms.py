"""What the controls of an OpenDocument form show (part 3, chapter 13), and form fields that came from Word."""

from unpress.readers.office.word.fields import check_box
from unpress.sources.containers.xml_element import Element, local_name

CHOICES = ("form:checkbox", "form:radio")
UNSHOWN = ("form:password", "form:hidden")


def control_texts(forms: Element) -> dict[str, str]:
    """The text of each control, by its id."""
    texts = {}
    waiting = list(forms.children)
    while waiting:
        control = waiting.pop()
        if control.tag == "form:form":
            waiting += control.children
        elif id := control.get("form:id") or control.get("xml:id"):
            texts[id] = _control_text(control)
    return texts


def _control_text(control: Element) -> str:
    label = control.get("form:label")
    if control.tag in CHOICES:
        is_checked = control.get("form:current-state") == "checked" or control.flag("form:current-selected")
        return f"{check_box(is_checked)} {label}".strip()
    if control.tag == "form:listbox":
        chosen = [option for option in control.all("form:option") if option.flag("form:current-selected")]
        return ", ".join(option.get("form:label") for option in chosen)
    if control.tag in UNSHOWN:
        return ""
    lines = [paragraph.all_text() for paragraph in control.all("text:p")]
    return control.get("form:current-value") or label or "\n".join(lines)


def fieldmark_text(mark: Element) -> str:
    """A check box or a drop-down list. Its parameters are pairs of a name and a value."""
    parameters: dict[str, list[str]] = {}
    for parameter in mark.children:
        values = {local_name(name): value for name, value in parameter.attributes().items()}
        parameters.setdefault(values.get("name", ""), []).append(values.get("value", ""))
    if any(value.endswith("FORMCHECKBOX") for value in mark.attributes().values()):
        return check_box(parameters.get("Checkbox_Checked") == ["true"])
    entries = {str(index): entry for index, entry in enumerate(parameters.get("Dropdown_ListEntry", []))}
    return entries.get(parameters.get("Dropdown_Selected", ["0"])[0], "")
