"""The parts of SVG that cardgen knows. Nothing else reaches an output."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SHAPES = _words("circle ellipse line path polygon polyline rect")
GROUPS = _words("a g svg switch")
VIEWPORTS = ("svg", "symbol")
TEXTS = _words("flowRoot text")
SLOT = "cardgen-slot"
"""Stands where a template called text(), icon() or image()."""
MARKUP = "cardgen-markup"
"""The attribute of the `<tspan>` that the `markup` filter writes. It lists the text's emphasis."""
SLOT_ELEMENTS = TEXTS | {"image", SLOT}
"""What is drawn by cardgen, and not passed on as SVG."""
DEFINITIONS = _words("clipPath defs filter linearGradient marker mask pattern radialGradient symbol")
PARTS = _words(
    """stop feBlend feColorMatrix feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting feDisplacementMap
    feDistantLight feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR feGaussianBlur feMerge feMergeNode feMorphology
    feOffset fePointLight feSpecularLighting feSpotLight feTile feTurbulence"""
)
NOT_DRAWN = _words("desc metadata style title view")
ELEMENTS = SHAPES | GROUPS | TEXTS | DEFINITIONS | PARTS | NOT_DRAWN | {"image", "use", SLOT}

PAINTING = _words(
    """color fill fill-opacity paint-order stroke stroke-dasharray stroke-dashoffset stroke-linecap stroke-linejoin
    stroke-miterlimit stroke-opacity stroke-width visibility"""
)
"""Inherited, and they paint text too."""
FONT_VARIANTS = _words(
    """font-feature-settings font-kerning font-variant font-variant-caps font-variant-ligatures font-variant-numeric
    font-variant-position"""
)
TYPOGRAPHY = FONT_VARIANTS | _words(
    """alignment-baseline direction dominant-baseline font-family font-size font-stretch font-style font-weight
    letter-spacing line-height text-align text-anchor text-decoration text-decoration-line text-transform white-space
    word-spacing writing-mode xml:space"""
)
"""Inherited, and used up when text is set."""
TEXT_BOX = _words("baseline-shift inline-size shape-inside shape-padding shape-subtract")
INHERITED_BY_DEFINITIONS = PAINTING | _words("clip-rule color-interpolation-filters fill-rule")
"""What a pattern, marker, clip, mask, gradient or filter takes from the elements around it."""
IGNORED = _words(
    "backdrop-filter background background-color font-variation-settings text-shadow transform-box vector-effect"
)
"""They would change the drawing, so any value but a neutral one is warned of."""
IGNORED_IN_STYLE = _words("d rotate scale translate")
NEUTRAL = _words("auto contextual inherit initial none normal transparent unset view-box")
INHERITED_ON_REQUEST = _words("flood-color flood-opacity lighting-color stop-color stop-opacity")
"""Not inherited, but a gradient's or filter's part may ask for its parent's by `inherit`."""

MARKERS = ("marker-start", "marker-mid", "marker-end")
EFFECTS = ("clip-path", "filter", "mask")
"""What is under one of these cannot be drawn apart from it."""
ONLY_IN_STYLE = ("isolation", "mask-type", "mix-blend-mode")
TAKEN_FROM_PARENT = frozenset((*EFFECTS, *ONLY_IN_STYLE, "opacity", "overflow"))
"""Not inherited, but any element may ask for its parent's by `inherit`."""
PROPERTIES = (
    PAINTING
    | TYPOGRAPHY
    | TEXT_BOX
    | {*EFFECTS, *ONLY_IN_STYLE}
    | _words(
        """clip-rule color-interpolation-filters display fill-rule flood-color flood-opacity image-rendering
        lighting-color marker-end marker-mid marker-start opacity overflow shape-rendering stop-color stop-opacity
        transform transform-origin cx cy r rx ry x y width height"""
    )
)
"""What a `style` may set."""

KEYWORDS = _words(
    """clip-rule direction display dominant-baseline fill-rule font-style font-weight overflow stroke-linecap
    stroke-linejoin text-align text-anchor text-transform visibility"""
)
"""Their values are words, in any case."""
COLORS = _words("color fill flood-color lighting-color stop-color stroke")
LENGTHS = _words("cx cy fx fy height r rx ry stroke-dashoffset stroke-width width x x1 x2 y y1 y2")
LATE_LENGTHS = _words("fr markerHeight markerWidth refX refY stroke-dasharray")
"""Lengths too, which may also be a word or a list."""
FRACTIONS = _words("fill-opacity flood-opacity offset opacity stop-opacity stroke-opacity")
TRANSFORMS = _words("gradientTransform patternTransform transform")
ATTRIBUTES = (
    (PROPERTIES - TYPOGRAPHY - TEXT_BOX - {"transform-origin"})
    | LENGTHS
    | FRACTIONS
    | TRANSFORMS
    | _words(
        """amplitude azimuth baseFrequency bias clipPathUnits d diffuseConstant divisor dx dy edgeMode elevation
        exponent filterUnits fr gradientUnits in in2 intercept k1 k2 k3 k4 kernelMatrix limitingConeAngle markerHeight
        markerUnits markerWidth maskContentUnits maskUnits mode numOctaves operator order orient patternContentUnits
        patternUnits points pointsAtX pointsAtY pointsAtZ preserveAlpha preserveAspectRatio primitiveUnits radius refX
        refY result scale seed slope specularConstant specularExponent spreadMethod stdDeviation stitchTiles
        surfaceScale tableValues targetX targetY type values viewBox xChannelSelector yChannelSelector z"""
    )
)
"""What is written out again."""
