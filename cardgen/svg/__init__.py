"""SVG as one tree of frozen nodes: `parse` reads the XML, `resolve` builds the tree, and all else is a pass over it."""
