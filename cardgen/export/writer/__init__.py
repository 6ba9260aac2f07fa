"""The inner parts of a PDF: converted art, fonts and text."""
