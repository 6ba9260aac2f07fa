"""Writing PDF files, and turning their pages into pixels."""
