"""Reading the SVG that a template wrote, and reducing it to what is safe to draw."""
