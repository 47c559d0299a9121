"""Typeset formulas as MathML, by latex2mathml, mended where browsers read it otherwise than TeX."""

import re
from html import unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from symbolic.language.latex.boxes import Box
from symbolic.language.latex.lines import lines

_FENCES = {
    r"\langle": "⟨",
    r"\rangle": "⟩",
    r"\lVert": "‖",
    r"\rVert": "‖",
    r"\|": "‖",
    r"\lvert": "|",
    r"\rvert": "|",
    r"\lfloor": "⌊",
    r"\rfloor": "⌋",
    r"\lceil": "⌈",
    r"\rceil": "⌉",
    r"\{": "{",
    r"\}": "}",
}
_BRACKETS = {*_FENCES.values(), *"()[]/"}
_THIN = "0.1667em"


def displayed(box: Box, width: float) -> Markup:
    """Browsers do not break MathML, so each line is an element of its own."""
    return Markup("\n").join(_math(line, display=True) for line in lines(box, width))


def inline(box: Box) -> Markup:
    return Markup(" ").join(_math(line, display=False) for line in lines(box))


def _math(latex: str, display: bool) -> Markup:
    root = convert_to_element(_prepared(latex), display="block" if display else "inline")
    root.attrib = {"displaystyle": "true"} if display else {}
    for element in root.iter():
        _mend(element)
    # The serialiser escapes every text and attribute.
    return Markup(tostring(root, encoding="unicode", short_empty_elements=False))


def _prepared(latex: str) -> str:
    """Words become text, and the thin spaces that TeX puts around the name of a function are written out."""
    latex = re.sub(r"\\(?:operatorname|mathrm)\{((?:[A-Za-z0-9]|\\_)+)\}", _upright, latex)
    latex = re.sub(r"(?<=[\w})]) (?=\\(?:text\{|(?:arc)?(?:sin|cos|tan)|exp|log|min|max))", r"\\,", latex)
    return re.sub(r"(\\(?:(?:arc)?(?:sin|cos|tan)h?|log)(?:\^\{[^{}]*\})?) ", r"\1\\,", latex)


def _upright(found: re.Match[str]) -> str:
    return r"\text{" + found[1].replace(r"\_", "_") + "}"


def _mend(element: Element) -> None:
    text = unescape(element.text or "")
    element.text = text = _FENCES.get(text, text)
    if text in _BRACKETS:
        is_free = "minsize" not in element.attrib and element.get("fence") != "true"
        element.tag = "mo"
        element.attrib.update(
            lspace="0", rspace="0", stretchy="false" if is_free else "true", symmetric="true"
        )
    elif element.tag == "mi" and (re.fullmatch("[Α-Ω∞∠∇]", text)):
        element.set("mathvariant", "normal")
    elif element.tag == "mo" and text in ("∂", "∇", "∞", "!", "∠"):
        element.attrib.update(lspace="0", rspace="0")
    elif element.tag == "msub" and element[0].text in ("lim", "lim sup", "lim&#x02006;sup"):
        element.tag = "munder"
        element[0].attrib.update(movablelimits="true", lspace="0", rspace=_THIN)
    if element.get("mathvariant") == "bold":
        element.set("style", "font-weight: bold")
