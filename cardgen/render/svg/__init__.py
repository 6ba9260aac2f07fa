"""From the SVG that a template wrote to layers that are safe to draw."""
