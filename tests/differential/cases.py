"""Drawings of single features that the PDF converter, left to itself, draws otherwise than a browser."""

# ruff: noqa: E501

_STOPS = '<stop stop-color="red"/><stop offset="1" stop-color="blue"/>'
_FADING = '<stop stop-color="red"/><stop offset="1" stop-color="blue" stop-opacity="0.4"/>'
_USER = 'gradientUnits="userSpaceOnUse"'
_TILE = 'patternUnits="userSpaceOnUse"'
_FILLED = '<rect x="5" y="5" width="50" height="80" fill="url(#a)"/>'
_DOTS = f'<pattern id="b" {_TILE} width="6" height="6"><rect width="3" height="3" fill="red"/></pattern>'
_MULTIPLIED = '<rect x="10" y="10" width="40" height="40" fill="cyan" style="mix-blend-mode:multiply"/>'
_YELLOW = '<rect width="60" height="90" fill="yellow"/>'
_MARKER = '<marker id="m" markerWidth="2" markerHeight="2" overflow="{}"><circle r="5" fill="red"/></marker>'
_MARKED = '<path d="M30 30L30 60" stroke="black" stroke-width="3" marker-start="url(#m)"/>'
_SQUARES = '<g filter="url(#f)"><rect x="5" y="5" width="50" height="80" fill="blue"/><rect x="10" y="10" width="5" height="5" fill="red"/></g>'

CASES = {
    "radial from linear": f'<linearGradient id="b" {_USER} x1="5" x2="20" spreadMethod="reflect">{_STOPS}</linearGradient><radialGradient id="a" href="#b" cx="30" cy="40" r="15"/>{_FILLED}',
    "linear from radial": f'<radialGradient id="b" {_USER} r="9" fr="3" gradientTransform="rotate(30)">{_STOPS}</radialGradient><linearGradient id="a" href="#b" x2="50"/>{_FILLED}',
    "linear through radial": f'<linearGradient id="c" x2="0" y2="1">{_STOPS}</linearGradient><radialGradient id="b" href="#c"/><linearGradient id="a" href="#b"/>{_FILLED}',
    "radial through linear": f'<radialGradient id="c" cx="0.2" r="0.3">{_STOPS}</radialGradient><linearGradient id="b" href="#c"/><radialGradient id="a" href="#b"/>{_FILLED}',
    "other kind's coordinates": f'<radialGradient id="b" x1="0.5" x2="0.6">{_STOPS}</radialGradient><linearGradient id="a" href="#b"/>{_FILLED}',
    "pattern in pattern": f'{_DOTS}<pattern id="a" {_TILE} width="25" height="25"><rect width="18" height="18" fill="url(#b)"/></pattern>{_FILLED}',
    "gradient in pattern": f'<radialGradient id="b">{_STOPS}</radialGradient><pattern id="a" {_TILE} width="12" height="12"><rect width="9" height="9" fill="url(#b)"/></pattern>{_FILLED}',
    "fading gradient in pattern": f'<radialGradient id="b">{_FADING}</radialGradient><pattern id="a" {_TILE} width="12" height="12"><rect width="9" height="9" fill="url(#b)"/></pattern>{_FILLED}',
    "fading gradient in turned pattern": f'<radialGradient id="b">{_FADING}</radialGradient><pattern id="a" {_TILE} width="4" height="4" patternTransform="rotate(45)"><rect width="2" height="2" fill="url(#b)"/></pattern>{_FILLED}',
    "mask in pattern": f'<mask id="m"><circle cx="5" cy="5" r="4" fill="white"/></mask><pattern id="a" {_TILE} width="12" height="12"><rect width="9" height="9" mask="url(#m)"/></pattern>{_FILLED}',
    "coarse stroke": f'<linearGradient id="a">{_STOPS}</linearGradient><ellipse transform="scale(20)" cx="1.5" cy="2" rx="1.2" ry="1.6" fill="none" stroke-width="0.2" stroke="url(#a)"/>',
    "coarse dashed strokes": f'<linearGradient id="a">{_STOPS}</linearGradient><g transform="scale(20)" fill="none" stroke="url(#a)" stroke-width="0.2" stroke-dasharray="0.9 0.3"><rect x="0.3" y="0.3" width="2.4" height="1.5" rx="0.6"/><circle cx="1" cy="3" r="0.7"/><path d="M2 2Q3.5 3 2 4A0.7 0.4 0 0 1 0.5 4Z"/></g>',
    "isolation": f'{_YELLOW}<g style="isolation:isolate">{_MULTIPLIED}</g>',
    "isolation with a backdrop": f'{_YELLOW}<g style="isolation:isolate"><rect width="30" height="90" fill="magenta"/>{_MULTIPLIED}</g>',
    "isolation as an attribute": f'{_YELLOW}<g isolation="isolate">{_MULTIPLIED}</g>',
    "isolation by a clip": f'{_YELLOW}<clipPath id="c"><circle cx="30" cy="30" r="22"/></clipPath><g clip-path="url(#c)">{_MULTIPLIED}</g>',
    "blend in a nested svg": f'{_YELLOW}<svg width="40" height="40">{_MULTIPLIED}</svg>',
    "fallback": '<rect x="5" y="5" width="50" height="80" fill="url(#gone) red" stroke="url(#gone) currentColor" color="blue" stroke-width="4"/>',
    "fallback unused": f'<linearGradient id="a">{_STOPS}</linearGradient><rect width="50" height="80" fill="url(#a) lime"/>',
    "fallback of no stops": '<linearGradient id="a"/><rect width="50" height="80" fill="url(#a) lime"/>',
    "fallback of an empty pattern": '<pattern id="a"/><rect width="50" height="80" fill="url(#a) lime"/>',
    "fallback of no paint": '<g id="a"/><rect width="50" height="80" fill="url(#a) lime"/>',
    "fallback on a flat line": f'<linearGradient id="a">{_STOPS}</linearGradient><path d="M5 40H55" stroke-width="9" stroke="url(#a) lime"/>',
    "em on a shape": '<g font-size="5"><rect x="1em" y="1em" width="8em" height="4em"/></g>',
    "rem on a shape": '<g font-size="5"><rect x="1rem" y="1rem" width="2rem" height="2rem"/></g>',
    "em on a group": '<g font-size="5" stroke="red" stroke-width="1em"><path d="M5 20H55"/><path font-size="9" d="M5 60H55"/></g>',
    "em in dashes": '<path font-size="5" stroke="red" stroke-width="20" stroke-dasharray="2em 1em" d="M5 40H55"/>',
    "em in a gradient": f'<g font-size="5"><linearGradient id="a" {_USER} x1="2em" x2="6em">{_STOPS}</linearGradient></g>{_FILLED}',
    "em in a pattern": f'<pattern id="a" font-size="5" {_TILE} width="2em" height="2em"><rect width="1em" height="1em"/></pattern>{_FILLED}',
    "em in a marker": f'<marker id="m" font-size="2" markerWidth="2em" markerHeight="2em" refX="1em"><rect width="90" height="90" fill="red"/></marker>{_MARKED}',
    "em in a used shape": '<defs><rect id="r" width="4em" height="4em"/></defs><use href="#r" font-size="5" x="1em"/>',
    "em on a nested svg": '<svg font-size="5" x="1em" width="6em" height="6em"><rect width="90" height="90"/></svg>',
    "marker overflow around": f'<defs overflow="visible">{_MARKER.format("")}</defs>{_MARKED}',
    "marker overflow inherit": f'<defs overflow="visible">{_MARKER.format("inherit")}</defs>{_MARKED}',
    "marker overflow inherit default": f"{_MARKER.format('inherit')}{_MARKED}",
    "inherit on a shape": '<g opacity="0.5"><rect width="50" height="50" opacity="inherit"/></g>',
    "fallback handed down": f'<linearGradient id="a">{_STOPS}</linearGradient><g stroke-width="9" stroke="url(#a) lime"><path d="M5 20H55"/><path d="M5 40L55 70"/></g>',
    "inherited gradient in pattern": f'<radialGradient id="b">{_STOPS}</radialGradient><pattern id="a" fill="url(#b)" {_TILE} width="12" height="12"><rect width="9" height="9"/></pattern>{_FILLED}',
    "region of a merge": f'<filter id="f"><feOffset dx="3"/><feMerge x="10" y="10" width="20" height="20"><feMergeNode/></feMerge></filter>{_SQUARES}',
}
REFUSED = {
    "tile": f'<filter id="f"><feOffset x="10" y="10" width="10" height="10"/><feTile/></filter>{_SQUARES}',
    "region of a step": f'<filter id="f"><feOffset x="10" y="10" width="20" height="20"/></filter>{_SQUARES}',
    "blend as an attribute": f'{_YELLOW}<rect x="10" y="10" width="40" height="40" fill="cyan" mix-blend-mode="multiply"/>',
    "ex on a shape": '<g font-size="5"><rect x="1ex" y="1ex" width="8ex" height="8ex"/></g>',
}
