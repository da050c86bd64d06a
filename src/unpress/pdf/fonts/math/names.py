"""The glyph names of TeX's math fonts. They say more than these fonts' /ToUnicode maps, which are made from them."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Final

from unpress.model.math.alphabets import styled
from unpress.model.math.symbols import NEGATION
from unpress.model.math.tree import CALLIGRAPHIC, DOUBLE_STRUCK
from unpress.pdf.fonts.glyph_names import LONGEST_NAME, text_of_name

# Each name is followed by its text. The corners of box drawing stand for the tips of a horizontal brace.
NAMES: Final = """
    phi ϕ phi1 φ epsilon ε kappa1 ϰ kappa1it ϰ digammait ϝ Digamma ϝ g1 g y1 y v1 v w1 w partialup ∂ Ifraktur ℑ
    Rfraktur ℜ hbar ℏ hslash ℏ beth ℶ daleth ℸ Gmir ⅁ Finv Ⅎ Omegainv ℧ emptysetstress ∅ varemptyset ∅ onebbb 𝟙
    openbullet ∘ periodcentered ⋅ bardbl ‖ bardblex ‖ vextenddouble ‖ barex | angleleft ⟨ angleright ⟩
    mapstochar ↦ hookrightchar ↩ hookleftchar ↪ harpoonleftup ↼ harpoonleftdown ↽ harpoonrightup ⇀
    harpoonrightdown ⇁ tilde ˜ radicalbt ⎷ radicaltp ⏐ radicalvertex ⏐ radical.bt ⎷ radical.md ⏐ radical.tp ⏐
    arrowvertex | arrowdblvertex ‖ arrowvertexdbl ‖ bracehtipdownleft ╭ bracehtipdownright ╮ bracehtipupleft ╰
    bracehtipupright ╯ uni23DE.lt ╭ uni23DE.rt ╮ uni23DF.lt ╰ uni23DF.rt ╯ uni23DE.md ┴ uni23DF.md ┬
    uni23DE.ex ─ uni23DF.ex ─ dblbracketlefttp ⟦ dblbracketleftex ⟦ dblbracketleftbt ⟦ dblbracketrighttp ⟧
    dblbracketrightex ⟧ dblbracketrightbt ⟧ iinteg ∬ iiinteg ∭ dblcontinteg ∯ varint ∫ variint ∬ variiint ∭
    dblintegral ∬ tripleintegral ∭ simequal ≅ colonequal ≔ equalcolon ≕ doteq ≐ mapsfrom ↤ smallelement ∈
    smallowner ∋ squaredot ⊡ squareminus ⊟ harpoonleftright ⇋ harpoonrightleft ⇌ forcesbar ⊪ dblarrowheadright ↠
    dblarrowheadleft ↞ dblarrowup ⇈ dblarrowdwn ⇊ harpoonupright ↾ harpoondownright ⇂ harpoonupleft ↿
    harpoondownleft ⇃ arrowtailright ↣ arrowtailleft ↢ arrowparrleftright ⇆ arrowparrrightleft ⇄ circleequal ≗
    followsorequal ≿ precedesorequal ≾ greaterorapproxeql ⪆ lessorapproxeql ⪅ multimap ⊸ equalsdots ≑
    precedesorcurly ≼ followsorcurly ≽ lessdblequal ≦ greaterdblequal ≧ primereverse ‵ axisshort −
    arrowaxisright ⇢ arrowaxisleft ⇠ squareimage ⊏ squareoriginal ⊐ trianglerightequal ⊵ triangleleftequal ⊴
    vartriangleright ⊳ vartriangleleft ⊲ triangleleftsld ◀ triangledownsld ▼ between ≬ lessequalgreater ⋚
    greaterlessequal ⋛ orunderscore ⊻ nand ⊼ sphericalangle ∢ smile ⌣ frown ⌢ subsetdbl ⋐ supersetdbl ⋑
    uniondbl ⋓ intersectiondbl ⋒ subsetdblequal ⫅ supersetdblequal ⫆ fork ⋔ dotplus ∔ revsimilar ∽
    rightanglenw ⌜ rightanglene ⌝ rightanglesw ⌞ rightanglese ⌟ maltesecross ✠ circlering ⊚ circleasterisk ⊛
    lessdot ⋖ greaterdot ⋗ multicloseleft ⋉ multicloseright ⋊ barshort ∣ shortbar ∣ parallelshort ∥
    shortparallel ∥ integerdivide ∖ approxorequal ≊ equalorsimilar ≂ archleftdown ↶ archrightdown ↷ notbar ∤
    notturnstile ⊬ notdblarrowleft ⇍ notdblarrowright ⇏ notdblarrowboth ⇎ subsetornoteql ⊊ supersetornoteql ⊋
    notsuperseteql ⊉ lessnotequal ⪇ greaterornotequal ≩ lessornotequal ≨ greaternotequal ⪈ notlessorslnteql ≰
    notgreaterorslnteql ≱ upslope ╱ downslope ╲ thicksimilar ∼ thickapproxequal ≈ bigstar ★ triangleup △
    triangledown ▽ Diamond ◇ medcircle ○ medbullet ● dividemultiply ⋇ notapproxequal ≇ nexists ∄ notexists ∄
    transpose ⊤ leqslant ⩽ geqslant ⩾ vDash ⊨ parallelslanted ∥ smallsetminus ∖ varsubsetneq ⊊
    bracketdoubleleft ⟦ bracketdoubleright ⟧ integraltextdouble ∬ integraldisplaydouble ∬ integraltexttriple ∭
    integraldisplaytriple ∭ hatmorewidest ˆ tildemorewidest ˜
    bracehext ─ vec \u20d7 dotacc ˙ ddotacc ¨ dddotacc \u20db
"""
# The signs that a font of extensions draws large, by their usual text
LARGE_FORMS: Final = dict(zip("∪∩∧∨⊕⊗⊙⊎⊔", "⋃⋂⋀⋁⨁⨂⨀⨄⨆"))
SIZED_NAME: Final = r"(.+?)(?:[bB]ig+\d*|(text|display)\.?\d?|wide(?:r|st|\d*)|low|(?<=tp|bt|ex)A|sf|\d)"
LETTER_NAME: Final = r"([A-Za-z])(cal|bbb)|bb([A-Za-z])"
NEGATED_NAME: Final = r"n(?:ot)?([a-z]{4,})"
FIRST_STIX_CAPITAL: Final = 0xE22D  # STIX keeps its calligraphic capitals among the private characters


@cache
def _names() -> dict[str, str]:
    words = NAMES.split()
    return dict(zip(words[::2], words[1::2]))


def math_text(name: str) -> str | None:
    """The text of a glyph of a math font, or None if its name says nothing."""
    return _math_text(name) if len(name) <= LONGEST_NAME else None


@lru_cache(1024)  # a document's fonts share most names
def _math_text(name: str) -> str | None:
    if len(name) == 1 or name in _names():
        return _plain_text(name)
    if letter := re.fullmatch(LETTER_NAME, name):
        return styled(letter[1] or letter[3], CALLIGRAPHIC if letter[2] == "cal" else DOUBLE_STRUCK)
    text = text_of_name(name)
    if (sized := re.fullmatch(SIZED_NAME, name)) and (text is None or not name[-1].isdigit() or sized[2]):
        text = (_plain_text(sized[1]) if len(sized[1]) > 1 else None) or text
        return LARGE_FORMS.get(text, text) if sized[2] and text else text
    if text is None and (negated := re.fullmatch(NEGATED_NAME, name)) and (sign := _plain_text(negated[1])):
        return unicodedata.normalize("NFC", sign + NEGATION)
    if text is not None and 0 <= ord(text[0]) - FIRST_STIX_CAPITAL < 26:
        return styled(chr(ord("A") + ord(text[0]) - FIRST_STIX_CAPITAL), CALLIGRAPHIC)
    return text


def _plain_text(name: str) -> str | None:
    return _names().get(name) or text_of_name(name)
