"""Pictures. `explore` holds the live explorers and `draw` the still figures.

A picture is a `scene.Scene` in data coordinates. `layout` turns it into shapes measured in pixels,
which `svg` paints for the browser and `static` paints with matplotlib. `cells` and
`saving.js` keep what a learner builds in an explorer.
"""
