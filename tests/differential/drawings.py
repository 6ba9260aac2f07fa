"""Seeded, valid SVG with no text in it, for a 60 x 90 mm card. Each drawing tries one kind of feature three times."""

import random

_UNITS_PER_MM = (0.02, 0.25, 1, 1, 96 / 25.4, 300 / 25.4, 100)
_COLORS = ("crimson", "#1565c0", "gold", "#2a7", "rgb(90,20,140)", "hsl(25 90% 50%)", "black", "rgba(0,90,90,0.6)")
_UNITS = ("userSpaceOnUse", "objectBoundingBox")
_ASPECTS = ("none", "xMinYMin", "xMaxYMax meet", "xMidYMid slice", "xMinYMax slice")
_BLENDS = ("multiply", "screen", "darken", "lighten", "overlay", "difference")


def element(tag, content="", **attributes):
    """`stroke_width` is written stroke-width, and an attribute that is None is left out."""
    given = ((name.rstrip("_").replace("_", "-"), value) for name, value in attributes.items() if value is not None)
    written = "".join(f' {name}="{value}"' for name, value in given)
    return f"<{tag}{written}>{content}</{tag}>"


class Drawing:
    """The drawing of one seed: its `kind`, and its `svg`. The methods think in mm, and write the viewBox's units."""

    def __init__(self, seed):
        self.random, self.ids = random.Random(seed), 0
        self.kind = KINDS[seed % len(KINDS)]
        self.unit = self.pick(*_UNITS_PER_MM)
        self.left, self.top = self.pick((0, 0), (0, 0), (0, 0), (-6, -9), (4, 3))
        body = "\n".join(getattr(self, self.kind)(y) for y in (4, 32, 60))
        view = self.mm(self.left, self.top, 60, 90)
        self.svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}">\n{body}\n</svg>'

    def pick(self, *choices):
        return self.random.choice(choices)

    def maybe(self, *choices, chance=0.4):
        return self.pick(*choices) if self.random.random() < chance else None

    def between(self, low, high):
        return round(self.random.uniform(low, high), 2)

    def mm(self, *lengths):
        return " ".join(f"{length * self.unit:.6g}" for length in lengths)

    def length(self, low, high, whole=60):
        length = self.between(low, high)
        return self.maybe(f"{length / whole:.2%}", chance=0.2) or self.mm(length)

    def share(self, low, high):
        share = self.between(low, high)
        return self.pick(share, f"{share:.0%}")

    def name(self):
        self.ids += 1
        return f"n{self.ids}"

    def color(self):
        return self.pick(*_COLORS)

    def turn(self, y):
        return self.pick(
            f"rotate({self.between(-30, 30)} {self.mm(30, y + 12)})",
            f"translate({self.mm(self.between(-5, 5), self.between(-3, 3))})",
            f"scale({self.between(0.7, 1.1)} {self.between(0.9, 1)})",
            f"skewX({self.between(-8, 8)})",
        )

    def box(self, y):
        x, width, height = self.length(4, 12), self.length(30, 44), self.length(16, 24, 90)
        return {"x": x, "y": self.length(y, y + 3, 90), "width": width, "height": height}

    def region(self, units, y):
        """Some of the x, y, width and height of a mask or filter."""
        whole = {"x": self.share(-0.2, 0.2), "y": self.share(-0.2, 0.2), "width": self.share(0.7, 1.4), "height": 1.1}
        whole = self.box(y) if units == "userSpaceOnUse" else whole
        return self.pick({}, whole, {name: self.maybe(value) for name, value in whole.items()})

    def line(self, y, **attributes):
        corners = [self.mm(x, y + self.between(2, 22)) for x in (8, 22, 38, 52)]
        return self.pick(
            element("polyline", points=" ".join(corners), **attributes),
            element("polygon", points=" ".join(corners), **attributes),
            element("path", d="M{}C{} {} {}".format(*corners), **attributes),
            element("path", d="M{}L{}Q{} {}Z".format(*corners), **attributes),
        )

    def shape(self, y, **attributes):
        center = {"cx": self.length(24, 36), "cy": self.length(y + 10, y + 14, 90)}
        corners = {"rx": self.maybe(self.length(1, 8)), "ry": self.maybe(self.length(1, 8, 90), chance=0.2)}
        arc = f"M{self.mm(8, y + 22)}A{self.mm(22, 20)} 0 0 1 {self.mm(52, y + 22)}Z"
        return self.pick(
            element("rect", **self.box(y), **attributes),
            element("rect", **self.box(y), **corners, **attributes),
            element("circle", **center, r=self.length(9, 13, 76), **attributes),
            element("ellipse", **center, rx=self.length(12, 24), ry=self.maybe(self.mm(11), chance=0.9), **attributes),
            element("path", d=arc, **attributes),
        )

    def painted(self, name, y):
        """A shape that a gradient or pattern fills or strokes."""
        paint = self.maybe({"fill": "none", "stroke": f"url(#{name})", "stroke_width": self.mm(5)}, chance=0.2)
        own = {"transform": self.maybe(self.turn(y), chance=0.2), "fill_opacity": self.maybe(0.6, chance=0.15)}
        return self.shape(y, **(paint or {"fill": f"url(#{name})"}), **own)

    def linked(self, tag, name, content, attributes):
        """A definition that may take its content and some attributes from a second one."""
        if self.random.random() < 0.6:
            return element(tag, content, id=name, **attributes)
        own = {key: value for key, value in attributes.items() if self.random.random() < 0.3}
        rest = {key: value for key, value in attributes.items() if key not in own}
        return element(tag, content, id=f"{name}b", **rest) + element(tag, id=name, href=f"#{name}b", **own)

    def tile(self, side):
        square = element("rect", width=f"{side / 2:g}", height=f"{side:g}", fill=self.color())
        return square + element("circle", cx=f"{side * 0.7:g}", cy=f"{side / 2:g}", r=f"{side / 4:g}", fill="teal")

    # The kinds. Each draws in the band of the card that starts at `y`.

    def shapes(self, y):
        paint = {"fill": self.pick(self.color(), "currentColor"), "color": self.color(), "opacity": self.maybe(0.5)}
        star = self.line(y, fill_rule=self.maybe("evenodd"), fill=self.color())
        return self.shape(y, transform=self.maybe(self.turn(y)), **paint) + (self.maybe(star) or "")

    def strokes(self, y):
        return self.pick(self.line, self.shape)(
            y,
            fill=self.pick("none", self.color()),
            stroke=self.color(),
            stroke_width=self.length(0.5, 4, 76),
            stroke_dasharray=self.maybe(self.mm(5, 3), self.mm(6, 2, 3), "8% 4%", self.mm(0, 6)),
            stroke_dashoffset=self.maybe(self.length(-4, 4, 76)),
            stroke_linecap=self.maybe("round", "square"),
            stroke_linejoin=self.maybe("round", "bevel"),
            stroke_miterlimit=self.maybe(1, 10),
            stroke_opacity=self.maybe(0.5),
            paint_order=self.maybe("stroke"),
            transform=self.maybe(self.turn(y)),
        )

    def hatching(self, y):
        step, slope = self.between(0.3, 1), self.between(0, 4)
        lines = "".join(f"M{self.mm(8, y + n * step)}l{self.mm(44, slope)}" for n in range(int(20 / step)))
        return element("path", d=lines, stroke="black", stroke_width=self.mm(self.between(0.05, 0.3)))

    def gradient(self, tag, y, in_box, on_page):
        name, units = self.name(), self.maybe(*_UNITS, "userSpaceOnUse", chance=0.7)
        offsets = sorted(self.between(0, 1) for _ in range(self.pick(2, 2, 3, 4)))
        stops = [element("stop", offset=at, stop_color=self.color(), stop_opacity=self.maybe(0.4)) for at in offsets]
        place, turn = (on_page, self.turn(y)) if units == "userSpaceOnUse" else (in_box, "rotate(25 .5 .5)")
        attributes = self.pick({}, place, place, {key: self.maybe(value) for key, value in place.items()}) | {
            "gradientUnits": units,
            "gradientTransform": self.maybe(turn),
            "spreadMethod": self.maybe("pad", "reflect", "repeat"),
        }
        return self.linked(tag, name, "".join(stops), attributes) + self.painted(name, y)

    def linear_gradients(self, y):
        in_box = {"x1": self.share(0, 0.3), "y1": self.share(0, 0.3), "x2": self.share(0.5, 1), "y2": self.share(0, 1)}
        on_page = {"x1": self.length(5, 20), "y1": self.mm(y), "x2": self.length(30, 55), "y2": self.mm(y + 9)}
        return self.gradient("linearGradient", y, in_box, on_page)

    def radial_gradients(self, y):
        in_box = {"cx": self.share(0.4, 0.6), "cy": self.share(0.4, 0.6), "r": self.share(0.3, 0.6)}
        in_box |= {"fx": self.maybe(0.45), "fr": self.maybe(0.08, chance=0.2)}
        on_page = {"cx": self.length(26, 34), "cy": self.length(y + 9, y + 14, 90), "r": self.length(10, 22, 76)}
        on_page |= {"fx": self.maybe(self.mm(28)), "fr": self.maybe(self.mm(2), chance=0.2)}
        return self.gradient("radialGradient", y, in_box, on_page)

    def patterns(self, y):
        name, side, on_page = self.name(), self.between(2, 9), self.random.random() < 0.7
        size = {"x": self.maybe(self.length(0, 4)), "width": self.mm(side), "height": self.length(side, side + 2, 90)}
        attributes = size | {"patternUnits": "userSpaceOnUse"} if on_page else {"width": 0.2, "height": "25%"}
        content, more = self.pick(
            (self.tile(side * self.unit), {}),
            (self.tile(side * self.unit), {}),
            (self.tile(10), {"viewBox": "0 0 10 10", "preserveAspectRatio": self.maybe(*_ASPECTS)}),
            (self.tile(0.15), {"patternContentUnits": "objectBoundingBox"}),
        )
        attributes |= more | {"patternTransform": self.maybe(self.turn(y), "rotate(45)")}
        return self.linked("pattern", name, content, attributes) + self.painted(name, y)

    def clips(self, y):
        name, outer = self.name(), self.name()
        content = self.shape(y, transform=self.maybe(self.turn(y))) + (self.maybe(self.line(y)) or "")
        own = {"transform": self.maybe(self.turn(y)), "clip_path": self.maybe(f"url(#{outer})", chance=0.2)}
        clip = self.pick(
            element("clipPath", content, id=name, clip_rule=self.maybe("evenodd"), **own),
            element("clipPath", content, id=name),
            element("clipPath", element("circle", cx=0.5, cy=0.4, r=0.45), id=name, clipPathUnits=_UNITS[1]),
        )
        return element("clipPath", self.shape(y), id=outer) + clip + self.under(y, clip_path=f"url(#{name})")

    def under(self, y, **effect):
        """A shape or a group under a clip, mask or filter."""
        effect["transform"] = self.maybe(self.turn(y), chance=0.25)
        group = element("g", self.shape(y, fill=self.color()) + self.line(y, fill=self.color()), **effect)
        drawn = self.pick(self.shape(y, fill=self.color(), **effect), group)
        return self.maybe(element("g", drawn, opacity=0.7), chance=0.2) or drawn

    def masks(self, y):
        name, units = self.name(), self.maybe(*_UNITS, "userSpaceOnUse", chance=0.6)
        stops = element("stop", stop_color="white") + element("stop", offset=1, stop_color=self.color())
        fill = self.pick("white", "gray", self.color(), f"url(#{name}g)")
        content, content_units = self.pick(
            (self.shape(y, fill=fill), None),
            (element("rect", width="100%", height="100%", fill=fill) + self.line(y), None),
            (element("circle", cx=0.5, cy=0.5, r=0.5, fill=fill), "objectBoundingBox"),
        )
        own = {
            "maskUnits": units,
            "maskContentUnits": content_units,
            "style": self.maybe("mask-type:alpha", chance=0.2),
        }
        mask = element("mask", content, id=name, **own, **self.region(units, y))
        return element("linearGradient", stops, id=f"{name}g") + mask + self.under(y, mask=f"url(#{name})")

    def primitive(self):
        blur, dx, dy = self.mm(self.between(0.3, 2)), self.mm(self.between(-3, 3)), self.mm(self.between(1, 3))
        merge = element("feMergeNode") + element("feMergeNode", in_="SourceGraphic")
        flood = element("feFlood", flood_color=self.color(), flood_opacity=self.maybe(0.5))
        transfer = element("feFuncR", type="linear", slope=0.4) + element("feFuncB", type="table", tableValues="1 0")
        light = element("feDistantLight", azimuth=45, elevation=50)
        return self.pick(
            element("feGaussianBlur", stdDeviation=blur),
            element("feOffset", dx=dx, dy=dy),
            element("feDropShadow", dx=dx, dy=dy, stdDeviation=blur, flood_color=self.maybe(self.color())),
            element("feGaussianBlur", in_="SourceAlpha", stdDeviation=blur) + element("feMerge", merge),
            element("feColorMatrix", **self.pick({"type": "saturate", "values": 0.2}, {"type": "luminanceToAlpha"})),
            element("feColorMatrix", type="hueRotate", values=self.between(0, 360)),
            flood + element("feComposite", in2="SourceGraphic", operator=self.pick("in", "out", "atop", "xor")),
            flood + element("feBlend", in2="SourceGraphic", mode=self.pick(*_BLENDS)),
            element("feMorphology", operator=self.pick("erode", "dilate"), radius=self.mm(0.6)),
            element("feComponentTransfer", transfer),
            element("feTurbulence", baseFrequency=f"{0.1 / self.unit:.5g}", type=self.maybe("fractalNoise")),
            element("feDiffuseLighting", light, lighting_color=self.maybe("gold"), surfaceScale=self.mm(0.3)),
        )

    def filters(self, y):
        name, units = self.name(), self.maybe(*_UNITS, "userSpaceOnUse", chance=0.5)
        own = {"filterUnits": units, "color_interpolation_filters": self.maybe("sRGB"), **self.region(units, y)}
        function = self.maybe(f"blur({self.mm(1)}px)", "grayscale(1)", "brightness(0.5)", chance=0.15)
        effect = {"filter": function or f"url(#{name})", "style": self.maybe("mix-blend-mode:multiply", chance=0.2)}
        ground = element("rect", y=self.mm(y + 8), width="100%", height=self.mm(6), fill="orange")
        return element("filter", self.primitive(), id=name, **own) + ground + self.under(y, **effect)

    def markers(self, y):
        name, on_page = self.name(), self.random.random() < 0.5
        side = 6 * self.unit if on_page else 4
        content, view = self.pick((self.tile(side), None), (self.tile(10), "0 0 10 10"))
        own = {"markerWidth": f"{side:g}", "markerHeight": f"{side * self.pick(1, 0.7):g}", "viewBox": view}
        own |= {"refX": self.maybe(5 if view else f"{side / 2:g}"), "refY": self.maybe(5 if view else f"{side / 2:g}")}
        own |= {"orient": self.maybe("auto", "auto-start-reverse", 30, chance=0.7), "overflow": self.maybe("visible")}
        content = self.maybe(content.replace("teal", "context-stroke")) or content
        marker = element("marker", content, id=name, markerUnits="userSpaceOnUse" if on_page else None, **own)
        ends = {f"marker_{end}": self.maybe(f"url(#{name})", chance=0.7) for end in ("start", "mid", "end")}
        return marker + self.line(y, fill="none", stroke=self.color(), stroke_width=self.mm(1.5), **ends)

    def viewport(self):
        """The content and attributes of a symbol or a nested SVG."""
        half = element("rect", width="50%", height="20%", fill=self.color())
        content, view = self.pick((self.tile(10), "0 0 10 10"), (self.tile(24 * self.unit), None))
        own = {"viewBox": view, "preserveAspectRatio": self.maybe(*_ASPECTS), "overflow": self.maybe("visible")}
        return content + (self.maybe(half) or ""), own

    def placing(self, y):
        box = self.box(y)
        return self.pick(box, box, {"x": box["x"], "y": box["y"]}, box | {"height": None})

    def symbols(self, y):
        name, (content, own) = self.name(), self.viewport()
        size = self.maybe({"width": self.mm(30), "height": self.mm(20)}, chance=0.2) or {}
        use = {"transform": self.maybe(self.turn(y)), "opacity": self.maybe(0.6, chance=0.2), **self.placing(y)}
        return element("symbol", content, id=name, **own, **size) + element("use", href=f"#{name}", **use)

    def nested_svgs(self, y):
        content, own = self.viewport()
        inner = self.maybe(self.linear_gradients(0), self.symbols(0), chance=0.3) if not own["viewBox"] else None
        return element("svg", content + (inner or ""), **own, **self.placing(y))

    def uses(self, y):
        name, outer = self.name(), self.name()
        target = self.pick(self.shape(0, id=name), element("g", self.shape(0) + self.line(0, fill="gold"), id=name))
        definitions = element("defs", target + element("use", id=outer, href=f"#{name}", x=self.mm(2)))
        own = {"x": self.maybe(self.length(-4, 4)), "y": self.length(y, y + 2, 90), "opacity": self.maybe(0.5)}
        paint = {"fill": self.color(), "stroke": self.maybe("navy"), "stroke_width": self.mm(1)}
        link = f"#{self.pick(name, outer)}"
        return definitions + element("use", href=link, transform=self.maybe(self.turn(y)), **own, **paint)

    def blends(self, y):
        blended = self.shape(y, fill=self.color(), style=f"mix-blend-mode:{self.pick(*_BLENDS)}")
        group = self.pick({}, {"style": "isolation:isolate"}, {"opacity": 0.8})
        return element("rect", fill=self.pick(*_COLORS[:6]), **self.box(y)) + element("g", blended, **group)

    def styles(self, y):
        name = self.name()
        rule = self.pick(f".{name}", f"g > .{name}", f"[class={name}]", f"#{name} :first-child")
        paint = self.pick(self.color(), f"{self.color()} !important", "inherit", f"url(#{name}) {self.color()}")
        more = self.pick(
            f"stroke:navy;stroke-width:{self.mm(2)}px",
            f"transform:rotate(0.03turn);transform-origin:{self.mm(30)}px {self.mm(y)}px",
            "transform:scale(0.8);transform-origin:center",
            f"transform:translate({self.mm(3)}px,{self.mm(2)}px)",
            "opacity:50%",
            "visibility:hidden",
        )
        shape = self.shape(y, class_=name, fill=self.maybe("gray"), style=self.maybe("fill:tan"))
        return element("style", f"{rule}{{fill:{paint};{more}}}") + element("g", shape, id=name, fill=self.color())


KINDS = (
    *("shapes", "strokes", "hatching", "linear_gradients", "radial_gradients", "patterns", "clips", "masks"),
    *("filters", "markers", "symbols", "nested_svgs", "uses", "blends", "styles"),
)
