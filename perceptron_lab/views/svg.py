"""Paint a scene as SVG, in the colours of the page around it."""

import base64
import functools
from html import escape

from .layout import Fill, Shape, Sheet, Stroke, Text, axes, lay_out, page_of
from .scene import PALETTE, Dots, Frame, Panel, Scene

COLOURS = PALETTE | {"ink": "currentColor", "paper": "var(--jp-layout-color0,#fff)"}
FONT = "system-ui,sans-serif"
NAMESPACE = 'xmlns="http://www.w3.org/2000/svg"'


def scene_html(scene: Scene, enlarge: bool = False) -> str:
    """Panels that wrap and shrink to fit, then the notes. `enlarge` gives a lone one more room."""
    zoom = 1.3 if len(scene.panels) == 1 and enlarge else 1.1
    return _page(scene, "".join(_inline(panel, i, zoom) for i, panel in enumerate(scene.panels)))


def still_html(scene: Scene) -> str:
    """The same, with each panel as an <img>: Jupyter strips <svg> from an untrusted notebook."""
    return _page(scene, "".join(_image(panel, scene.alt) for panel in scene.panels))


def _page(scene: Scene, panels: str) -> str:
    notes = "".join(f'<div class="pl-note">{escape(note)}</div>' for note in scene.notes)
    return (
        f'<div role="img" aria-label="{escape(scene.alt)}" style="display:flex;flex-wrap:wrap;'
        f'gap:4px 12px;align-items:flex-start">{panels}</div><div class="pl-notes">{notes}</div>'
    )


def _inline(panel: Panel, index: int, zoom: float) -> str:
    sheet = lay_out(panel)
    style = f"flex:1 1 {sheet.width * 0.65:.0f}px;min-width:0;max-width:{sheet.width * zoom:.0f}px"
    return _svg(sheet, panel.frame, f'data-panel="{index}" style="{style}"')


def _image(panel: Panel, alt: str) -> str:
    sheet = lay_out(panel)
    style = f"color:{PALETTE['ink']};background:{PALETTE['paper']}"
    svg = _svg(sheet, panel.frame, f'{NAMESPACE} style="{style}"')
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    return f'<img width="{sheet.width}" alt="{escape(alt)}" src="{source}">'


def scene_svg(scene: Scene) -> str:
    """A file of its own, in fixed colours."""
    page = page_of(scene)
    parts = [f'<title>{escape(scene.alt)}</title><rect width="100%" height="100%" fill="white"/>']
    for frame, sheet, x, y in page.panels:
        parts.append(
            _svg(sheet, frame, f'x="{x}" y="{y}" width="{sheet.width}" height="{sheet.height}"')
        )
    size = f'width="{page.width}" height="{page.height}" viewBox="0 0 {page.width} {page.height}"'
    body = "".join([*parts, *map(_markup, page.notes)])
    return _recoloured(f'<svg {NAMESPACE} {size} font-family="{FONT}">{body}</svg>', PALETTE)


def panel_svg(panel: Panel, palette: dict[str, str], font: str) -> str:
    """One panel as a file, for print."""
    return _recoloured(_svg(lay_out(panel), panel.frame, NAMESPACE), palette).replace(FONT, font)


def _recoloured(svg: str, palette: dict[str, str]) -> str:
    for name, colour in COLOURS.items():
        svg = svg.replace(f":{colour}", f":{palette[name]}")
    return svg


def _svg(sheet: Sheet, frame: Frame, attributes: str) -> str:
    (width, height), (left, top) = frame.size, frame.corner
    return (
        f'<svg {attributes} viewBox="0 0 {sheet.width} {sheet.height}" '
        f'font-family="{FONT}" stroke-linejoin="round">'
        f'{_axes(frame)}<svg x="{left}" y="{top}" width="{width}" height="{height}" '
        f'viewBox="{left} {top} {width} {height}">{"".join(map(_markup, sheet.inside))}</svg>'
        f"{''.join(map(_markup, sheet.around))}</svg>"
    )


@functools.lru_cache(maxsize=64)
def _axes(frame: Frame) -> str:
    return "".join(map(_markup, axes(frame)))


def _markup(shape: Shape) -> str:
    colour = COLOURS[shape.colour]
    if isinstance(shape, Stroke):
        count, length, _ = shape.paths.shape
        path = ("M" + "%.1f %.1f " * length) * count % tuple(shape.paths.ravel().tolist())
        dashes = ' stroke-dasharray="5 4"' if shape.dashed else ""
        return (
            f'<path d="{path}" fill="none" style="stroke:{colour}" '
            f'stroke-width="{shape.width:.2g}" opacity="{shape.opacity:.2g}"{dashes}/>'
        )
    if isinstance(shape, Fill):
        path = "%.1f %.1f " * len(shape.outline) % tuple(shape.outline.ravel().tolist())
        return f'<path d="M{path}z" style="fill:{colour}" opacity="{shape.opacity:.2g}"/>'
    if isinstance(shape, Text):
        return _text(shape, colour)
    return _dots(shape, colour)


def _text(text: Text, colour: str) -> str:
    style = f"fill:{colour}" + ";font-weight:600" * text.bold
    style += f";stroke:{COLOURS['paper']};stroke-width:3;paint-order:stroke" * text.halo
    turn = "" if text.upright else f' transform="rotate(-90 {text.x:.1f} {text.y:.1f})"'
    return (
        f'<text x="{text.x:.1f}" y="{text.y:.1f}" dy=".35em" text-anchor="{text.anchor}" '
        f'font-size="{text.size:.3g}" style="{style}"{turn}>{escape(text.text)}</text>'
    )


def _dots(dots: Dots, colour: str) -> str:
    """All the dots as one path, which a browser lays out far sooner than an element for each."""
    r = round(dots.radius, 1)
    half = round(0.9 * r, 1)
    outline = {
        "square": f"m-{half}-{half}h{2 * half}v{2 * half}h-{2 * half}z",
        "diamond": f"m-{r} 0l{r}-{r} {r} {r}-{r} {r}z",
    }.get(dots.shape, f"m-{r} 0a{r} {r} 0 1 0 {2 * r} 0a{r} {r} 0 1 0-{2 * r} 0")
    path = ("M%.1f %.1f" + outline) * len(dots.points) % tuple(dots.points.ravel().tolist())
    style = f"fill:{colour};stroke:{COLOURS['paper']};stroke-width:{0.8 if r > 3 else 0}"
    if dots.shape == "ring":
        style = f"fill:none;stroke:{colour};stroke-width:{2 if r > 8 else 1.2}"
    return (
        f'<path data-role="{escape(dots.role)}" d="{path}" style="{style}" '
        f'opacity="{dots.opacity:.2g}"/>'
    )
