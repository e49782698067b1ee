"""Pictures. `explore` holds the live explorers and `draw` the still figures.

A picture is a `scene.Scene` in data coordinates. `layout` turns it into shapes measured in pixels,
which `svg` paints for the browser and `static` paints with matplotlib. `live`, `cells` and
`saving.js` keep what a learner builds in an explorer.
"""

METADATA_KEY = "perceptron_lab"  # `saving.js` writes a cell's work there

# For running a saved notebook with no kernel, as the grader does: the work in the cell at hand.
stored_work: dict[str, str] = {}
