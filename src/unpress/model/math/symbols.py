"""The signs of mathematics by their role, with the names that both LaTeX and KaTeX have for them."""

from typing import Final


def _commands(listing: str) -> dict[str, str]:
    """Each entry is a character followed by the name of its command."""
    return {entry[0]: "\\" + entry[1:] for entry in listing.split()}


LARGE_OPERATORS: Final = _commands(
    """∑sum ∏prod ∐coprod ∫int ∬iint ∭iiint ∮oint ∯oiint ⋃bigcup ⋂bigcap ⋁bigvee ⋀bigwedge ⨁bigoplus ⨂bigotimes
    ⨀bigodot ⨄biguplus ⨆bigsqcup"""
)
RELATIONS: Final = {
    **_commands(
        """≤leq ≥geq ⩽leqslant ⩾geqslant ≠neq ≈approx ≡equiv ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg ≺prec ≻succ ⪯preceq
        ⪰succeq ⊂subset ⊃supset ⊆subseteq ⊇supseteq ∈in ∊in ∉notin ∋ni ⟂perp ⊥perp ∥parallel ∣mid ⊢vdash ⊣dashv
        ⊨models ⊧models ⊩Vdash ⊪Vvdash ≍asymp ≐doteq ⊑sqsubseteq ⊒sqsupseteq ⊏sqsubset ⊐sqsupset ⌣smile ⌢frown
        ⋈bowtie ≜triangleq ≲lesssim ≳gtrsim ⪅lessapprox ⪆gtrapprox ≦leqq ≧geqq ≼preccurlyeq ≽succcurlyeq ≾precsim
        ≿succsim ≶lessgtr ≷gtrless ⋚lesseqgtr ⋛gtreqless ⋘lll ⋙ggg ⊊subsetneq ⊋supsetneq ⫅subseteqq ⫆supseteqq
        ⋐Subset ⋑Supset ⊲vartriangleleft ⊳vartriangleright ⊴trianglelefteq ⊵trianglerighteq ⋔pitchfork ∽backsim
        ≊approxeq ≂eqsim ≗circeq ≑doteqdot ≬between ⪇lneq ⪈gneq ≨lneqq ≩gneqq ∤nmid ∦nparallel ≮nless ≯ngtr ≰nleq
        ≱ngeq ≁nsim ≇ncong ⊈nsubseteq ⊉nsupseteq ⊬nvdash ⊭nvDash ∴therefore ∵because
        →to ←leftarrow ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto ⟼longmapsto ↑uparrow
        ↓downarrow ↕updownarrow ⇑Uparrow ⇓Downarrow ⇕Updownarrow ↗nearrow ↘searrow ↙swarrow ↖nwarrow
        ⟶longrightarrow ⟵longleftarrow ⟷longleftrightarrow ⟹Longrightarrow ⟸Longleftarrow ⟺Longleftrightarrow
        ⇌rightleftharpoons ⇋leftrightharpoons ↪hookrightarrow ↩hookleftarrow ⇀rightharpoonup ⇁rightharpoondown
        ↼leftharpoonup ↽leftharpoondown ↠twoheadrightarrow ↞twoheadleftarrow ↣rightarrowtail ↢leftarrowtail
        ⇄rightleftarrows ⇆leftrightarrows ⇉rightrightarrows ⇇leftleftarrows ⇈upuparrows ⇊downdownarrows
        ↾upharpoonright ↿upharpoonleft ⇂downharpoonright ⇃downharpoonleft ⇝rightsquigarrow ⊸multimap ↛nrightarrow
        ↚nleftarrow ⇏nRightarrow ⇍nLeftarrow ⇎nLeftrightarrow ↶curvearrowleft ↷curvearrowright ⇢dashrightarrow
        ⇠dashleftarrow"""
    ),
    **{sign: sign for sign in "=<>"},
    "≔": ":=",
    "≕": "=:",
    "∶": ":",
}
BINARY_OPERATORS: Final = {
    **_commands(
        """±pm ∓mp ×times ÷div ·cdot ⋅cdot ∗ast ⋆star ∘circ ◦circ ∙bullet •bullet ⊕oplus ⊖ominus ⊗otimes ⊘oslash
        ⊙odot ∩cap ∪cup ⊎uplus ⊓sqcap ⊔sqcup ∧wedge ∨vee ∖setminus ⧵setminus ⋄diamond ≀wr ⨿amalg ⋉ltimes ⋊rtimes
        ⊞boxplus ⊟boxminus ⊠boxtimes ⊡boxdot ∔dotplus ⊻veebar ⊼barwedge ⋒Cap ⋓Cup ⊚circledcirc ⊛circledast
        ⋖lessdot ⋗gtrdot ◁triangleleft ▷triangleright ⋇divideontimes"""
    ),
    "+": "+",
    "−": "-",
}
OPENING_BRACKETS: Final = _commands("⟨langle 〈langle 〈langle ⌊lfloor ⌈lceil ⟦llbracket {{") | {
    "(": "(",
    "[": "[",
}
CLOSING_BRACKETS: Final = _commands("⟩rangle 〉rangle 〉rangle ⌋rfloor ⌉rceil ⟧rrbracket }}") | {
    ")": ")",
    "]": "]",
}
GREEK_LETTERS: Final = _commands(
    """αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa ϰvarkappa λlambda
    μmu µmu νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ϝdigamma
    ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ϒUpsilon ΦPhi ΨPsi ΩOmega \u2126Omega ∆Delta"""
)
LETTERLIKE_SIGNS: Final = _commands(
    "∂partial ∇nabla ℏhbar ℓell ℜRe ℑIm ℵaleph ℶbeth ℸdaleth ℘wp ıimath ȷjmath"
)
ORDINARY_SIGNS: Final = _commands(
    """∞infty ∀forall ∃exists ∄nexists ∅emptyset ¬neg ∠angle ∡measuredangle ∢sphericalangle △triangle ▽triangledown
    ′prime ‵backprime …ldots ⋯cdots ⋮vdots ⋱ddots †dagger ‡ddagger √surd ⊤top ⟘bot ⊺intercal ♭flat ♮natural ♯sharp
    □square ■blacksquare ◇Diamond ◊lozenge ◯bigcirc ★bigstar ♣clubsuit ♢diamondsuit ♡heartsuit ♠spadesuit
    ∁complement ℧mho ⌜ulcorner ⌝urcorner ⌞llcorner ⌟lrcorner ✓checkmark ‖| \\backslash"""
)
COMMANDS: Final = {
    **LARGE_OPERATORS,
    **RELATIONS,
    **BINARY_OPERATORS,
    **OPENING_BRACKETS,
    **CLOSING_BRACKETS,
    **GREEK_LETTERS,
    **LETTERLIKE_SIGNS,
    **ORDINARY_SIGNS,
    **_commands("$$ %% && ## __ ~sim ^hat{}"),
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο–‐⁄∕’", "ABEZHIKMNOPTXo--//'")),
    "°": "^{\\circ}",
    "″": "\\prime\\prime",
    "‴": "\\prime\\prime\\prime",
    "`": "\\text{`}",
    "\u00a0": "~",
    **dict.fromkeys("\u2061\u2062\u2063\u2064\u200b", ""),  # function application and other unseen operators
}
OVER_ACCENTS: Final = _commands(
    """^hat ˆhat \u0302hat ~tilde ˜tilde \u0303tilde ¯overline ‾overline ―overline _overline \u0304bar ˉbar
    \u0305overline →vec \u20d7vec \u20d1vec ←overleftarrow \u20d6overleftarrow ↔overleftrightarrow ˙dot \u0307dot ¨ddot
    \u0308ddot \u20dbdddot ˇcheck \u030ccheck ˘breve \u0306breve ´acute \u0301acute `grave \u0300grave ˚mathring
    \u030amathring ⏞overbrace"""
)
UNDER_ACCENTS: Final = _commands("_underline ¯underline ―underline \u0332underline ⏟underbrace")
FUNCTION_NAMES: Final = """sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan log ln lg exp det dim
    ker deg gcd hom arg lim liminf limsup max min sup inf Pr"""
FUNCTIONS: Final = frozenset(FUNCTION_NAMES.split())
# The brackets that can grow
FENCES: Final = frozenset(["", "|", "‖", *OPENING_BRACKETS, *CLOSING_BRACKETS]) - {"⟦", "⟧"}
PRIMES: Final = {"′": "'", "″": "''", "‴": "'''", "'": "'"}
NEGATION: Final = "\u0338"
