"""From one pixel to its place in the histograms."""

import numpy as np

from plantlab import texture
from plantlab.explore.pixels import Pattern, Pixel
from plantlab.explore.specimen import Specimen
from plantlab.plots.drawing import Drawing, panel, shaded, table, tag
from plantlab.plots.style import YELLOW
from plantlab.plots.texture.patterns import CODE_COLOURS, bin_name, histogram_table, ring
from plantlab.plots.texture.pictures import magnified, outlined, picture


def draw_pixel(specimen: Specimen, pixel: Pixel) -> Drawing:
    """The pixel's neighbourhood, samples, differences, bits, codes and bins."""
    marker = outlined("circle", cx=pixel.column, cy=pixel.row, r=max(specimen.mask.shape) / 45)
    place = f"Row {pixel.row}, column {pixel.column}: {pixel.region}."
    smoothed = f", after smoothing with σ = {pixel.circle.sigma:.2f}" if pixel.circle.sigma else ""
    panels = [
        panel("picture", "The pixel", picture(specimen, marker, height=320, clickable=True), note=place),
        panel(
            "neighbourhood",
            "→ its circle of samples",
            _neighbourhood(specimen, pixel),
            note=f"The centre's grey level is {pixel.grey:.1f}{smoothed}. Contrast is stretched for display.",
        ),
    ]
    if pixel.sign is None or pixel.magnitude is None:
        note = "This pixel is background, so it gets no code and enters no histogram. Choose one on the leaf."
        return Drawing([*panels, panel("samples", "→ no code", note=note, width=380)])
    patterns = {"sign": pixel.sign, "magnitude": pixel.magnitude}
    counts = texture.histograms(specimen.maps(pixel.circle).counts).sum(0)
    rings = (_code(code, pattern) for code, pattern in patterns.items())
    panels += [
        panel(
            "samples",
            "→ two bits from each sample",
            _samples(pixel, patterns),
            note="Sign: is the sample at least as bright as the centre? Magnitude: is the difference, "
            "up or down, larger than is usual in this direction?",
            width=380,
        ),
        panel("codes", "→ two codes", tag("div", *rings, class_="row"), width=300),
    ]
    for (code, pattern), histogram in zip(patterns.items(), counts, strict=True):
        note = (
            f"Bin {pattern.bin} ({bin_name(pattern.bin, pattern.points)}) holds "
            f"{histogram[pattern.bin]:,} of {histogram.sum():,} pixels."
        )
        content = histogram_table(histogram, pattern.points, code, pattern.bin)
        panels.append(panel(code, f"→ the {code} histogram, in %", content, note=note, width=300))
    return Drawing(panels)


def _neighbourhood(specimen: Specimen, pixel: Pixel) -> str:
    circle, row, column = pixel.circle, pixel.row, pixel.column
    reach = int(np.ceil(1.25 * circle.radius))
    size = min(reach / 11 + 0.04, 0.8 * circle.disc_radius)
    marks = [
        outlined("circle", cx=column, cy=row, r=circle.radius),
        outlined("rect", x=column - 0.5, y=row - 0.5, width=1, height=1),
    ]
    for p, (y, x) in enumerate(circle.offsets + np.array([row, column])):
        # Browsers will not lay out text that is under a pixel high, so each label is scaled into place.
        dot = tag("circle", r=10, fill=YELLOW, stroke="#000") + tag("text", str(p), font_size=13, fill="#000")
        marks.append(tag("g", dot, transform=f"translate({x:.3f} {y:.3f}) scale({size / 10:.4f})"))
    return magnified(specimen.smoothed(circle), row, column, reach, *marks, clickable=True)


def _samples(pixel: Pixel, patterns: dict[str, Pattern]) -> str:
    def bit(code: str, p: int) -> str:
        value = patterns[code].bits[p]
        return shaded(str(value), value, CODE_COLOURS[code])

    rows = [
        (
            p,
            [
                tag("td", f"{pixel.grey + difference:.1f}"),
                tag("td", f"{difference:+.2f}".replace("-0.00", "+0.00").replace("-", "−")),
                bit("sign", p),
                tag("td", f"{pixel.thresholds[p]:.2f}"),
                bit("magnitude", p),
                tag("td", str(2**p)),
            ],
        )
        for p, difference in enumerate(pixel.differences)
    ]
    return table(
        "p",
        ["sample", "minus centre", "sign", "usual size", "magni\N{SOFT HYPHEN}tude", "worth"],
        rows,
        "1.5em",
    )


def _code(code: str, pattern: Pattern) -> str:
    terms = " + ".join(str(2**p) for p in np.flatnonzero(pattern.bits)) or "no ones"
    verdict = "uniform" if pattern.uniform else "not uniform"
    return tag(
        "div",
        ring(pattern.bits, CODE_COLOURS[code], str(pattern.code)),
        tag("p", tag("b", f"{code.capitalize()} code {pattern.code}"), f"<br>{terms}"),
        tag("p", f"{pattern.transitions} changes round the circle: ", tag("b", verdict)),
        data_code=code,
    )
